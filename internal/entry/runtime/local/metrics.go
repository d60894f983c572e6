package local

import (
	"net/http"
	"net/url"

	"bide/internal/entry/api/problem"
)

// withMetrics adds /metrics to the API, for those whom the API lets read.
func (r *Runtime) withMetrics(api http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.URL.Path != "/metrics":
			api.ServeHTTP(w, request)
		case request.Method != http.MethodGet:
			problem.WrongMethod(w, request, http.MethodGet)
		default:
			// Only the API knows the tokens, and any of them may ask who it is.
			who := request.WithContext(request.Context())
			answer := &refusal{ResponseWriter: w}
			who.URL = &url.URL{Path: "/api/me"}
			api.ServeHTTP(answer, who)
			if answer.allowed {
				r.metrics.ServeHTTP(w, request)
			}
		}
	})
}

// refusal passes an answer on unless its status is 200.
type refusal struct {
	http.ResponseWriter
	allowed bool
}

func (r *refusal) WriteHeader(status int) {
	r.allowed = status == http.StatusOK
	if !r.allowed {
		r.ResponseWriter.WriteHeader(status)
	}
}

func (r *refusal) Write(body []byte) (int, error) {
	if r.allowed {
		return len(body), nil
	}
	return r.ResponseWriter.Write(body)
}
