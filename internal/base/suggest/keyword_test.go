package suggest_test

import (
	"testing"

	"bide/internal/base/suggest"
)

func TestAKeywordHasOneSpelling(t *testing.T) {
	for typed, want := range map[string]string{" Timed out": "timed_out", "RUN-NOW": "run_now", "Canceled": "cancelled", "cancelled": "cancelled"} {
		if got := suggest.Keyword(typed); got != want {
			t.Errorf("Keyword(%q) = %q, want %q", typed, got, want)
		}
	}
}
