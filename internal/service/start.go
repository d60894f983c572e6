package service

import (
	"context"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// Start runs a workflow by hand. The key, unless empty, makes a repeated request give the first run.
func (s *Service) Start(ctx context.Context, name string, input any, key string) (Admitted, error) {
	if key != "" && workflow.ValidName(name) {
		key = "manual/" + key
		// Looked for first, since the workflow may have been disabled or changed since.
		if earlier, err := s.earlierRun(ctx, name, key); err != nil || earlier != "" {
			return Admitted{Run: earlier, Duplicate: true}, err
		}
	}
	d, err := s.enabled(ctx, name)
	if err != nil {
		return Admitted{}, err
	}
	if err := checkValue("the input", input); err != nil {
		return Admitted{}, err
	}
	return s.admitNow(ctx, admission{definition: d, source: ledger.FromManual, trigger: map[string]any{"body": input}, deliveryID: key},
		func(b *batch, admitted Admitted) { s.audit(ctx, b, "run.start", admitted.Run, name) })
}
