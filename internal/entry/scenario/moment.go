package scenario

import (
	"errors"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// moment reads a time on the scenario's clock, which is no earlier than its start.
func (r *reader) moment(n document.Node) (time.Time, bool) {
	t, ok := document.Parsed(n, r.parseMoment)
	if ok && t.Before(r.start) {
		n.Errorf("%s is before the scenario's start, %s; set an earlier start", n.Name, r.start.Format(time.RFC3339))
		return t, false
	}
	return t, ok
}

// parseMoment reads a time, or a duration after the start. A slip in either gets the message of its own kind.
func (r *reader) parseMoment(text string) (time.Time, error) {
	if times.StartsWithDate(text) {
		return r.parseTime(text)
	}
	d, err := times.ParseDuration(text)
	return r.start.Add(d), err
}

// parseTime keeps to the years that a run's id can hold, with room for a duration after them.
func (r *reader) parseTime(text string) (time.Time, error) {
	t, err := times.ParseTime(text, r.zone)
	if err == nil && (t.Year() < 1971 || t.Year() > 9000) {
		err = errors.New("the year must be between 1971 and 9000")
	}
	return t, err
}
