// Package emf writes metrics as log lines in CloudWatch's embedded metric
// format, so that one line serves both Logs Insights and the dashboard.
package emf

import (
	"encoding/json"
	"io"
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/wake"
)

// Lines implements metrics.Observer. Log bytes are paid for, so a line has nothing that Lambda's log adds by itself.
type Lines struct {
	// Out gets each line in one write, from any goroutine.
	Out io.Writer
	// Stack names the namespace, Bide/STACK.
	Stack string
}

// line has the fields of every kind of line. Those with a capital are metrics.
type line struct {
	Message  string        `json:"msg"`
	Run      string        `json:"run,omitempty"`
	Workflow string        `json:"workflow,omitempty"`
	Status   engine.Status `json:"status,omitempty"`
	Step     string        `json:"step,omitempty"`
	Code     string        `json:"code,omitempty"`
	Cause    wake.Cause    `json:"cause,omitempty"`

	Runs, Retries, RecoveredWakes int      `json:",omitempty"`
	RunSeconds, LateSeconds       *float64 `json:",omitempty"`

	AWS struct {
		Timestamp         int64
		CloudWatchMetrics [1]directive
	} `json:"_aws"`
}

type directive struct {
	Namespace  string
	Dimensions [1][]string
	Metrics    []metric
}

type metric struct{ Name string }

// RunEnded implements metrics.Observer.
func (l Lines) RunEnded(run metrics.Run) {
	l.write(line{
		Message: "run ended", Run: run.ID, Workflow: run.Workflow, Status: run.Status, Step: run.Step, Code: run.Code,
		Runs: 1, RunSeconds: seconds(run.Took),
	}, []string{"status"}, metric{"Runs"}, metric{"RunSeconds"})
}

// Retried implements metrics.Observer.
func (l Lines) Retried(a metrics.Attempt) {
	l.write(line{Message: "retry", Run: a.Run, Workflow: a.Workflow, Step: a.Step, Code: a.Code, Retries: 1}, []string{}, metric{"Retries"})
}

// Woken implements metrics.Observer.
func (l Lines) Woken(cause wake.Cause, late time.Duration) {
	l.write(line{Message: "woken", Cause: cause, LateSeconds: seconds(late)}, []string{"cause"}, metric{"LateSeconds"})
}

// Recovered implements metrics.Observer.
func (l Lines) Recovered(w wake.Wake) {
	l.write(line{Message: "wake recovered", Run: w.Run, Workflow: w.Workflow, Cause: w.Cause, RecoveredWakes: 1}, []string{}, metric{"RecoveredWakes"})
}

// write takes only dimensions with a few values, since each value is a metric on the bill.
func (l Lines) write(record line, dimensions []string, named ...metric) {
	record.AWS.Timestamp = time.Now().UnixMilli()
	record.AWS.CloudWatchMetrics[0] = directive{Namespace: "Bide/" + l.Stack, Dimensions: [1][]string{dimensions}, Metrics: named}
	_ = json.NewEncoder(l.Out).Encode(record) // There is nowhere else to say that the log is broken.
}

func seconds(d time.Duration) *float64 { return new(float64(d.Milliseconds()) / 1000) }
