package scenario

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"bide/internal/base/words"
	"bide/internal/core/engine"
)

// line is one thing that happened. Its run is nil for what the scenario itself did.
type line struct {
	at   time.Time
	run  *followedRun
	text string
}

// story adds to the report the lines that WriteTimeline shows.
type story struct {
	now    func() time.Time
	report *Report
}

func (s *story) tell(run *followedRun, text string) {
	s.report.story = append(s.report.story, line{at: s.now(), run: run, text: text})
}

// WriteTimeline writes what happened and when, for people, in the scenario's time zone.
func (r *Report) WriteTimeline(w io.Writer) error {
	buffered := bufio.NewWriter(w)
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	var lastDay, lastClock string
	for _, l := range r.story {
		at := l.at.In(r.zone)
		day, clock := at.Format("Mon 2 Jan 2006 MST"), at.Format(time.TimeOnly)
		if day != lastDay {
			if lastDay != "" {
				_, _ = fmt.Fprintln(table)
			}
			_, _ = fmt.Fprintln(table, day)
			lastDay, lastClock = day, ""
		}
		if clock == lastClock {
			clock = ""
		} else {
			lastClock = clock
		}
		who := ">"
		if l.run != nil {
			who = fmt.Sprintf("run %d %s", l.run.number, l.run.version.workflow)
		}
		// The buffer keeps the first error for its Flush.
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", clock, who, words.OneLine(r.masker.Text(l.text)))
	}
	_ = table.Flush()
	return buffered.Flush()
}

// tally counts the runs by status: "3 runs: 2 succeeded, 1 failed".
func (r *Report) tally() string {
	counts := map[engine.Status]int{}
	for _, run := range r.Runs {
		counts[run.Status]++
	}
	var parts []string
	for _, status := range engine.RunStatuses {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
		}
	}
	if len(parts) == 0 {
		return "no runs"
	}
	return words.Count(len(r.Runs), "run") + ": " + strings.Join(parts, ", ")
}
