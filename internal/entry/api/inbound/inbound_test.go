package inbound_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"bide/internal/base/budget"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

func TestABodyThatFindsNoRoomToBeDecodedIsToldToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const capacity = 1 << 20
		pool := budget.NewPool(capacity, 0)
		other, own := pool.Claim("other"), pool.Claim("own")
		defer other.Close()
		defer own.Close()
		other.Ask(2 * capacity)

		body := strings.NewReader(strings.Repeat("a", capacity))
		r := httptest.NewRequestWithContext(budget.WithClaim(t.Context(), own), http.MethodPost, "/hooks/w", body)
		_, err := inbound.Body(r)
		if refusal, _ := errors.AsType[*problem.Error](err); refusal == nil || refusal.Status != http.StatusServiceUnavailable {
			t.Errorf("the error is %v, want 503", err)
		}
	})
}
