package scenario

import (
	"context"
	"net/http"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task"
)

// performer makes the attempts of tasks, with the real executor and against the scenario's mocks.
type performer struct {
	tasks   *task.Executor
	network *network
}

func newPerformer(s *Scenario, now func() time.Time, emit func(context.Context, map[string]any) error) (*performer, error) {
	mocked := &network{mocks: s.mocks, served: make([]int, len(s.mocks)), strays: map[string]Request{}}
	tasks, err := task.New(task.Config{
		Transport: mocked,
		Emit:      emit,
		// A reply is read when it arrives, which is what a date in Retry-After counts from.
		Now: func() time.Time { return now().Add(mocked.took) },
	})
	if err != nil {
		return nil, err
	}
	return &performer{tasks: tasks, network: mocked}, tasks.CheckAddresses(s.allowHosts)
}

// perform makes an attempt, and returns its HTTP requests. The executor gets
// only calls that stay in the process, since it would really send any other.
func (p *performer) perform(ctx context.Context, attempt *engine.Attempt) (engine.Outcome, []Request) {
	p.network.begin(attempt)
	switch call := attempt.Call.(type) {
	case *workflow.HTTPCall:
		outcome := p.tasks.Perform(ctx, call)
		return outcome, p.network.requests
	case *workflow.EmitCall:
		if call.Bus == nil {
			return p.tasks.Perform(ctx, call), nil
		}
	}
	// Any other call is replaced by a POST to a mock, so that it fails and times out as tasks do.
	outcome := p.tasks.Perform(ctx, &workflow.HTTPCall{Method: http.MethodPost, URL: standInURL, NoRedirects: true})
	if reply, ok := outcome.Output.(map[string]any); ok {
		outcome.Output = reply["body"]
	}
	return outcome, nil
}
