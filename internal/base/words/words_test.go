package words_test

import (
	"testing"

	"bide/internal/base/words"
)

func TestOnlyOneTakesTheSingular(t *testing.T) {
	for n, want := range []string{"0 runs", "1 run", "2 runs"} {
		if got := words.Count(n, "run"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOneLineSpacesBreaksAndDropsWhatSteers(t *testing.T) {
	if got, want := words.OneLine("a\r\nb\tc\x1b[2J\u202e\u009bö"), "a b c[2Jö"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
