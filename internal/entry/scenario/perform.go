package scenario

import (
	"context"
	"net/http"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// perform makes an attempt, and returns its HTTP requests. The executor gets
// only calls that stay in the process, since it would really send any other.
func (p *player) perform(ctx context.Context, attempt *engine.Attempt) (engine.Outcome, []Request) {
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
	// As a POST it fails, is retried and times out by the rules that tasks share.
	outcome := p.tasks.Perform(ctx, &workflow.HTTPCall{Method: http.MethodPost, URL: standInURL, NoRedirects: true})
	if reply, ok := outcome.Output.(map[string]any); ok {
		outcome.Output = reply["body"]
	}
	return outcome, nil
}

// emit puts an event on Bide's own bus.
func (p *player) emit(ctx context.Context, envelope map[string]any) error {
	_, err := p.service.Bus.Send(ctx, envelope)
	return err
}
