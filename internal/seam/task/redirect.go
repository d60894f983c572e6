package task

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

const maxRedirects = 10

func isRedirect(resp *http.Response) bool {
	switch resp.StatusCode {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return resp.Header.Get("Location") != ""
	}
	return false
}

// location returns where a redirect leads.
func (r *request) location(reference string) (*url.URL, error) {
	target, err := r.url.Parse(reference)
	if err != nil || !isWebURL(target) {
		return nil, errInvalidRedirect
	}
	return target, nil
}

// redirect points r at the target, and says whether it may go there. A request that changes something
// either goes on whole, or is answered by a page that tells its result. Browsers drop the body
// in the other cases, and then the page at the end would pass for a receipt.
func (r *request) redirect(status int, target *url.URL) bool {
	sendsAgain := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
	switch {
	case r.method == http.MethodGet || r.method == http.MethodHead:
		if status == http.StatusSeeOther {
			r.dropBody()
		}
		if originOf(r.url) != originOf(target) {
			r.leaveOrigin()
		}
		r.moveTo(target)
	case sendsAgain && r.isOwn(target):
		r.moveTo(target)
	case status == http.StatusSeeOther || status == http.StatusFound && !samePath(r.url, target):
		r.replaceByGet(target)
	default:
		return false
	}
	return true
}

// replaceByGet makes r the GET of a page that tells its result.
func (r *request) replaceByGet(target *url.URL) {
	page := *target
	page.User = nil
	r.redirected, r.seeOther = true, page.String()
	r.method = http.MethodGet
	r.dropBody()
	if !r.isOwn(target) {
		r.leaveOrigin()
	}
	r.moveTo(target)
}

// isOwn says whether the target is r's origin, or its host by https in place of http.
func (r *request) isOwn(target *url.URL) bool {
	from, to := originOf(r.url), originOf(target)
	upgraded := from.host == to.host && from.scheme == "http" && to.scheme == "https"
	return from == to || upgraded
}

// samePath takes no account of a closing slash, since a server that adds one has moved the request and not done it.
func samePath(a, b *url.URL) bool {
	return strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
}

func (r *request) moveTo(target *url.URL) {
	if target.User == nil {
		target.User = r.url.User
	}
	r.url = target
}

// leaveOrigin takes off all that was meant for the step's own server.
func (r *request) leaveOrigin() {
	r.header, r.body = nil, nil
	r.url.User = nil
	r.trusted = false
}

func (r *request) dropBody() {
	r.body = nil
	r.header = r.header.Clone()
	r.header.Del("Content-Type")
	r.header.Del("Content-Encoding")
}

// movedFailure says where the URL has moved. The new one is not masked as a secret is, so that of a secret URL is left out.
func movedFailure(call *workflow.HTTPCall, status int, target *url.URL, body any) *engine.Failure {
	place := (&url.URL{Scheme: target.Scheme, Host: target.Host, Path: target.Path, RawPath: target.RawPath}).String()
	if call.SecretURL {
		place = "another " + target.Scheme + " address, which is not shown since the URL holds a secret"
	}
	return &engine.Failure{
		Code:    "http_status",
		Message: "got " + strconv.Itoa(status) + ": its URL has moved to " + validText(place) + "; the request was not sent there, so mend the url",
		Status:  status,
		Body:    body,
	}
}
