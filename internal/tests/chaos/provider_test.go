package chaos

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"syscall"
	"time"
)

// provider is the receiver of every http step. Like a payment provider it keeps its own account: it stores each
// key with its body and its answer, replays that answer, and says 409 while it is at work and 422 to another body.
type provider struct {
	w        *world
	payments map[string]*payment
	// charged holds, by what was bought, the key that paid for it.
	charged map[string]string

	// buying is what the attempt that is being made is for, and took is how long its answer takes.
	buying string
	took   time.Duration
}

type payment struct {
	body   string
	status int
	doneAt time.Time
}

func newProvider(w *world) *provider {
	return &provider{w: w, payments: map[string]*payment{}, charged: map[string]string{}}
}

// RoundTrip implements http.RoundTripper.
func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	w := p.w
	p.took = w.within(100 * time.Millisecond)
	switch chance := w.IntN(100); {
	case r.Method == http.MethodGet:
		return answer(pick(w.Rand, http.StatusOK, http.StatusOK, http.StatusServiceUnavailable, http.StatusNotFound)), nil
	case chance < 5:
		return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
	case chance < 15:
		return answer(pick(w.Rand, http.StatusServiceUnavailable, http.StatusTooManyRequests)), nil
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	key := r.Header.Get("Idempotency-Key")
	switch known := p.payments[key]; {
	case known == nil:
		return p.take(key, string(body))
	case known.body != string(body):
		w.fail("the key for %s came with the body %s, and then with %s", p.buying, known.body, body)
		return answer(http.StatusUnprocessableEntity), nil
	case known.doneAt.After(w.now):
		w.saw("payment in progress")
		return answer(http.StatusConflict), nil
	default:
		w.saw("answer replayed")
		return answer(known.status), nil
	}
}

// take makes or declines a new payment. Its answer may not get back, and then it may take longer than Bide waits.
func (p *provider) take(key, body string) (*http.Response, error) {
	w := p.w
	status := http.StatusOK
	switch chance := w.IntN(100); {
	case chance < 10:
		w.saw("payment declined")
		status = http.StatusPaymentRequired
	case chance < 20:
		status = http.StatusSeeOther
	}
	if status != http.StatusPaymentRequired {
		if first, twice := p.charged[p.buying]; twice {
			w.fail("%s was charged twice, under the keys %s and %s", p.buying, first, key)
		}
		p.charged[p.buying] = key
	}
	paid := &payment{body: body, status: status}
	p.payments[key] = paid
	if w.IntN(5) > 0 {
		p.took = w.within(pick(w.Rand, 100*time.Millisecond, 100*time.Millisecond, 3*time.Second, 100*time.Second))
		paid.doneAt = w.now.Add(p.took)
		return answer(status), nil
	}
	paid.doneAt = w.now.Add(w.within(5 * time.Minute))
	if w.IntN(2) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return answer(pick(w.Rand, http.StatusBadGateway, http.StatusGatewayTimeout)), nil
}

func answer(status int) *http.Response {
	reply := httptest.NewRecorder()
	if status == http.StatusSeeOther {
		reply.Header().Set("Location", "/receipt")
	}
	reply.WriteHeader(status)
	return reply.Result()
}
