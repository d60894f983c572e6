package hooks

import (
	"io"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/service/trigger"
)

func (h Handler) webhook(w http.ResponseWriter, r *http.Request, name, token string) {
	if r.Method != http.MethodPost {
		problem.WrongMethod(w, r, http.MethodPost)
		return
	}
	hook, request, err := h.authenticate(r, name, token)
	if err != nil {
		h.refuseWebhook(w, r, err)
		return
	}
	if challenge, isHandshake := hook.Handshake(request.Body); isHandshake {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = io.WriteString(w, challenge) // fails only if the caller has hung up
		return
	}
	admitted, err := hook.Deliver(r.Context(), request)
	switch {
	case err != nil:
		h.refuseWebhook(w, r, err)
	case hook.Sync() && admitted.Run != "" && !admitted.Duplicate:
		h.await(w, r, admitted.Run)
	default:
		writeAnswer(w, apitypes.Answer{}, admitted.Run)
	}
}

func (h Handler) refuseWebhook(w http.ResponseWriter, r *http.Request, err error) {
	problem.From(r.Context(), h.Log, "POST /hooks/{name}", err).Write(w)
}

// authenticate checks a token before the body is read, and a signature before it is parsed.
func (h Handler) authenticate(r *http.Request, name, token string) (trigger.Hook, apitypes.Request, error) {
	hook, err := h.Service.Webhooks.Find(r.Context(), name)
	if err != nil {
		return hook, apitypes.Request{}, err
	}
	if err := hook.Authenticate(token, inbound.Bearer(r)); err != nil {
		return hook, apitypes.Request{}, err
	}
	request, err := read(r, func(sent []byte) error { return hook.Verify(r.Context(), r.Header, sent) })
	return hook, request, err
}

// await answers a sync webhook. The run is durable by now, so an error while waiting is logged and not sent:
// the sender would take it for a refusal, and deliver again.
func (h Handler) await(w http.ResponseWriter, r *http.Request, run string) {
	_ = r.Body.Close() // gives back the memory that the server set aside for it
	answer, err := h.Service.Answers.Await(r.Context(), run)
	if err != nil && r.Context().Err() == nil {
		h.Log.WarnContext(r.Context(), "a sync webhook's run could not be followed; it goes on without its caller", "run", run, "error", err)
	}
	w.Header().Set("Bide-Run", run)
	writeAnswer(w, answer, run)
}

func writeAnswer(w http.ResponseWriter, answer apitypes.Answer, run string) {
	status, body := answer.Response(run)
	if body == nil {
		w.WriteHeader(status)
		return
	}
	writeJSON(w, status, body)
}
