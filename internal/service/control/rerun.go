package control

import (
	"context"
	"maps"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/admission"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// Rerun makes a new run of the current version from the start, with an ended run's trigger data. The new run is that one's successor.
func (rs Runs) Rerun(ctx context.Context, id string, options apitypes.RerunOptions) (apitypes.Admitted, error) {
	return rs.rerun(ctx, id, options, byHand, apitypes.RunFilter{})
}

func (rs Runs) rerun(ctx context.Context, id string, options apitypes.RerunOptions, job string, filter apitypes.RunFilter) (admitted apitypes.Admitted, err error) {
	if err := refuse.IfTooLarge("the input", options.Input); err != nil {
		return admitted, err
	}
	err = rs.DB.Update(ctx, func(b *txn.Batch) error {
		receipt, err := rs.DB.FindReceipt(ctx, "rerun "+strings.ToUpper(id), []any{options.NewInput, options.Input})
		if err != nil {
			return err
		}
		if receipt.Repeated {
			admitted = apitypes.Admitted{Run: receipt.Made[0], Duplicate: true}
			return nil
		}
		if admitted, err = rs.addRerun(ctx, b, id, options, job, filter); err != nil {
			return err
		}
		b.AddReceipt(receipt, admitted.Run)
		return nil
	})
	return admitted, err
}

func (rs Runs) addRerun(ctx context.Context, b *txn.Batch, id string, options apitypes.RerunOptions, job string, filter apitypes.RunFilter) (apitypes.Admitted, error) {
	run, d, err := rs.findSettled(ctx, id)
	if err != nil {
		return apitypes.Admitted{}, err
	}
	request, err := rs.rerunRequest(ctx, run, d, options, job)
	if err != nil {
		return apitypes.Admitted{}, err
	}
	if err := rs.checkStillMatches(ctx, run, job, filter); err != nil {
		return apitypes.Admitted{}, err
	}
	admitted, err := rs.Admitter.Admit(ctx, b, request)
	if err != nil || admitted.Duplicate {
		return admitted, err
	}
	if admitted.Run == "" {
		return admitted, refuse.Errorf(refuse.ErrRefused, "the if of workflow %s does not hold for that data, so there is no run", d.Name)
	}

	run.Successor = admitted.Run
	if err := runstate.NoteRerunInAncestors(ctx, rs.DB, b, run); err != nil {
		return apitypes.Admitted{}, err
	}
	if run.RestartAt.IsZero() {
		b.Add(run.Write())
	} else {
		// The rerun takes the place of the restart. A worker sets when the run is next due.
		run.RestartAt = time.Time{}
		runstate.Wake(b, run, rs.DB.Now())
	}
	rs.DB.Audit(ctx, b, "run.rerun", run.ID, admitted.Run)
	return admitted, nil
}

func (rs Runs) rerunRequest(ctx context.Context, run *ledger.Run, d *catalog.Definition, options apitypes.RerunOptions, job string) (admission.Request, error) {
	if err := rs.checkAction(ctx, apitypes.RerunRuns, run, d); err != nil {
		return admission.Request{}, err
	}
	if !options.Force {
		if err := rs.successors().check(ctx, apitypes.RerunRuns, run, job); err != nil {
			return admission.Request{}, err
		}
	}
	request, err := rs.Repeats.Rerun(ctx, d, run)
	if err != nil {
		return admission.Request{}, err
	}
	if job != byHand {
		request.DeliveryID = jobDelivery(job, run.ID)
	}
	if options.NewInput {
		request.Vetted = false
		request.Trigger, err = rs.withInput(ctx, run.ID, request.Trigger, options.Input)
	}
	return request, err
}

func checkRerunnable(run *ledger.Run, d *catalog.Definition) error {
	if err := d.CheckEnabled(); err != nil {
		return err
	}
	if !runstate.KeepsData(run) && run.Logs != workflow.LogsTopLevel {
		return refuse.Errorf(refuse.ErrRefused, "run %s cannot be rerun, since logs: %s has deleted its trigger data", run.ID, run.Logs)
	}
	return nil
}

// jobDelivery is the key that makes a job's rerun happen once, however often its slice is repeated.
func jobDelivery(job, run string) string { return "job/" + job + "/" + run }

// RerunByJob implements bulk.Actions.
func (rs Runs) RerunByJob(ctx context.Context, id string, run *ledger.Run) (bool, error) {
	earlier, err := rs.Admitter.EarlierRun(ctx, run.Workflow, jobDelivery(id, run.ID))
	return earlier != "", err
}

// withInput returns a run's trigger data with the input in place of what the trigger gave.
func (rs Runs) withInput(ctx context.Context, run string, trigger map[string]any, input any) (map[string]any, error) {
	field := apitypes.InputField(trigger)
	if _, isObject := input.(map[string]any); field != "body" && !isObject {
		return nil, refuse.Errorf(refuse.ErrInvalid, "the input takes the place of trigger.%s, so it must be an object, but it is %s", field, value.Kind(input))
	}
	masked, err := rs.History.MaskedTrigger(ctx, run)
	if err != nil {
		return nil, err
	}
	shown, err := value.LoadObject(masked)
	if err != nil {
		return nil, err
	}
	// A new input is often an edited copy of what the history shows, and a mask must not be sent on as if it were data.
	restored, err := mask.RestoreWhole("input", input, trigger[field], shown[field])
	if err != nil {
		return nil, refuse.Errorf(refuse.ErrInvalid, "%v", err)
	}
	replaced := maps.Clone(trigger)
	delete(replaced, "body") // an earlier version of Bide put a rerun's input there, beside the event or record
	replaced[field] = restored
	return replaced, nil
}
