package suggest_test

import (
	"strings"
	"testing"

	"bide/internal/base/suggest"
)

func TestNearestFindsSlipsAndNothingElse(t *testing.T) {
	known := []string{"headers", "url", "on_timeout", "timeout", "if", "id", "json"}
	for word, want := range map[string]string{
		"hedaers": "headers", "header": "headers", "URL": "url", "ulr": "url", "jsno": "json",
		"onTimeout": "on_timeout", "on-timeout": "on_timeout", "timout": "timeout", "ix": "id",
		"banana": "", "x": "", "": "", strings.Repeat("url", 1000): "",
	} {
		if got, ok := suggest.Nearest(word, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
