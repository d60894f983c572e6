package trigger

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/service/admission"
)

// Manual starts runs by hand, whatever their workflow's trigger.
type Manual struct{ Parts }

// Start runs a workflow. The key, unless empty, makes a repeated request give the first run.
func (m Manual) Start(ctx context.Context, name string, input any, key string) (apitypes.Admitted, error) {
	if key != "" && workflow.ValidName(name) {
		key = "manual/" + key
		// The earlier run is looked for first, since the workflow may have been disabled or changed since.
		if earlier, err := m.Admitter.EarlierRun(ctx, name, key); err != nil || earlier != "" {
			return apitypes.Admitted{Run: earlier, Duplicate: true}, err
		}
	}
	d, err := m.Catalog.Workflows.Enabled(ctx, name)
	if err != nil {
		return apitypes.Admitted{}, err
	}
	if err := refuse.IfTooLarge("the input", input); err != nil {
		return apitypes.Admitted{}, err
	}
	return m.Admitter.AdmitNow(ctx, admission.Request{
		Definition:  d,
		Source:      apitypes.FromManual,
		Trigger:     map[string]any{"body": input},
		DeliveryID:  key,
		AuditAs:     "run.start",
		AuditDetail: name,
	})
}
