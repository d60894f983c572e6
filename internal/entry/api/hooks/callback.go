package hooks

import (
	"fmt"
	"maps"
	"net/http"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

func (h Handler) callback(w http.ResponseWriter, r *http.Request, address apitypes.CallbackAddress) {
	w.Header().Set("Cache-Control", "no-store")
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		h.offerCallback(w, r, address)
	case http.MethodPost:
		h.answerCallback(w, r, address)
	default:
		problem.WrongMethod(w, r, http.MethodGet, http.MethodHead, http.MethodPost)
	}
}

// offerCallback changes nothing, since mail scanners follow links.
func (h Handler) offerCallback(w http.ResponseWriter, r *http.Request, address apitypes.CallbackAddress) {
	query, err := inbound.Query(r)
	if err == nil {
		err = h.Service.Callbacks.Check(r.Context(), address)
	}
	if err != nil {
		showProblem(w, h.callbackProblem(r, err))
		return
	}
	// The title names the step, so that a person can tell a link that approves from one that denies.
	// The id is safe to show, because the token that was just checked covers it.
	step, _, _ := strings.Cut(address.Path, ".")
	offer := page{
		Title:  "Confirm: " + strings.ReplaceAll(step, "_", " "),
		Text:   "Nothing is sent until you press the button. This link works once.",
		Answer: query,
		Button: true,
	}
	offer.write(w, http.StatusOK)
}

func (h Handler) answerCallback(w http.ResponseWriter, r *http.Request, address apitypes.CallbackAddress) {
	request, err := h.deliverCallback(r, address)
	browser := strings.Contains(r.Header.Get("Accept"), "text/html")
	switch {
	case err != nil && browser:
		showProblem(w, h.callbackProblem(r, err))
	case err != nil:
		h.callbackProblem(r, err).Write(w)
	case browser:
		page{Title: "Thank you", Text: "Your answer has been received. You can close this page.", Answer: request.Query}.write(w, http.StatusOK)
	default:
		writeJSON(w, http.StatusOK, fmt.Appendf(nil, `{"run":%q}`, strings.ToUpper(address.Run)))
	}
}

// deliverCallback checks the address first, so that no stranger's body is read.
func (h Handler) deliverCallback(r *http.Request, address apitypes.CallbackAddress) (apitypes.Request, error) {
	if err := h.Service.Callbacks.Check(r.Context(), address); err != nil {
		return apitypes.Request{}, err
	}
	request, err := read(r, nil)
	if err != nil {
		return apitypes.Request{}, err
	}
	return request, h.Service.Callbacks.Answer(r.Context(), address, request)
}

func (h Handler) callbackProblem(r *http.Request, err error) *problem.Error {
	return problem.From(r.Context(), h.Log, r.Method+" /callbacks/{run}/{path}/{token}", err)
}

func showProblem(w http.ResponseWriter, p *problem.Error) {
	shown := page{Title: "This link does not work", Text: strings.ToUpper(p.Detail[:1]) + p.Detail[1:] + "."}
	switch p.Status {
	case http.StatusGone:
		shown.Title = "This link no longer works"
	case http.StatusServiceUnavailable:
		shown = page{Title: "Something went wrong on our side", Text: "Please open the link again in a moment."}
	}
	maps.Copy(w.Header(), p.GetHeaders())
	shown.write(w, p.Status)
}
