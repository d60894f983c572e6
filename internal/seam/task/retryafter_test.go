package task

import (
	"testing"
	"time"
)

func FuzzAnyRetryAfterIsAPauseThatCanBeAddedTo(f *testing.F) {
	for _, header := range []string{"7", " 90.5", "1e9", "Fri, 31 Dec 9999 23:59:59 GMT", "0001-01-01T00:00:00Z", "."} {
		f.Add(header)
	}
	now := func() time.Time { return time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC) }
	f.Fuzz(func(t *testing.T, header string) {
		if pause := retryAfter(header, now); pause < 0 || pause > longestPause {
			t.Errorf("%q gives %s", header, pause)
		}
	})
}
