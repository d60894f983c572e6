package task

import (
	"math"
	"net/http"
	"net/mail"
	"strconv"
	"strings"
	"time"
)

// longestPause is far past any retry period, and leaves room to add to it.
const longestPause = 100 * 365 * 24 * time.Hour

// retryAfter reads a Retry-After header: seconds or a date. It returns 0 for one
// that is absent, malformed, negative or in the past.
func retryAfter(header string, now func() time.Time) time.Duration {
	header = strings.TrimSpace(header)
	if strings.Trim(header, "0123456789.") == "" {
		// ParseFloat gives 0 for what is malformed, and infinity for what overflows.
		seconds, _ := strconv.ParseFloat(header, 64)
		return time.Duration(math.Round(min(seconds, longestPause.Seconds()) * float64(time.Second)))
	}
	for _, parse := range []func(string) (time.Time, error){http.ParseTime, mail.ParseDate, parseRFC3339} {
		if at, err := parse(header); err == nil {
			return min(max(at.Sub(now()), 0), longestPause)
		}
	}
	return 0
}

func parseRFC3339(text string) (time.Time, error) { return time.Parse(time.RFC3339, text) }
