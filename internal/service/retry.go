package service

import (
	"context"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// RerunOptions says how a run is to be made again.
type RerunOptions struct {
	// Input, if NewInput is set, takes the place of the trigger's body, event or record.
	Input    any
	NewInput bool
	// Force reruns a failed run although it has a successor.
	Force bool

	// job makes a bulk job's rerun happen once, however often the job is repeated.
	job string
}

// Rerun makes a new run of the current version from the start, with an ended run's trigger data. The new run is that one's successor.
func (s *Service) Rerun(ctx context.Context, id string, options RerunOptions) (Admitted, error) {
	if err := checkValue("the input", options.Input); err != nil {
		return Admitted{}, err
	}
	var admitted Admitted
	err := s.update(ctx, func(b *batch) error {
		receipt, err := s.findReceipt(ctx, "rerun "+strings.ToUpper(id), []any{options.NewInput, options.Input})
		if err != nil {
			return err
		}
		if receipt.repeated {
			admitted = Admitted{Run: receipt.Made[0], Duplicate: true}
			return nil
		}
		if admitted, err = s.addRerun(ctx, b, id, options); err != nil {
			return err
		}
		b.addReceipt(receipt, admitted.Run)
		return nil
	})
	return admitted, err
}

func (s *Service) addRerun(ctx context.Context, b *batch, id string, options RerunOptions) (Admitted, error) {
	run, d, err := s.retryable(ctx, id)
	if err != nil {
		return Admitted{}, err
	}
	if err := checkRerunnable(run, d); err != nil {
		return Admitted{}, err
	}
	if !options.Force {
		if err := s.checkRetryOnce(ctx, ledger.RerunRuns, run, options.job); err != nil {
			return Admitted{}, err
		}
	}
	a, err := s.again(ctx, d, run, ledger.FromRerun)
	if err != nil {
		return Admitted{}, err
	}
	if options.NewInput {
		a.vetted = false
		if a.trigger, err = s.withInput(ctx, run.ID, a.trigger, options.Input); err != nil {
			return Admitted{}, err
		}
	}
	if options.job != "" {
		a.deliveryID = jobDelivery(options.job, run.ID)
	}
	admitted, err := s.admit(ctx, b, a)
	if err != nil || admitted.Duplicate {
		return admitted, err
	}
	if admitted.Run == "" {
		return Admitted{}, errorf(ErrRefused, "the if of workflow %s does not hold for that data, so there is no run", d.name)
	}
	run.Successor = admitted.Run
	if run.RestartAt.IsZero() {
		b.add(run.Write())
	} else {
		run.RestartAt = time.Time{}
		b.wakeRun(run, s.now())
	}
	s.audit(ctx, b, "run.rerun", run.ID, admitted.Run)
	return admitted, nil
}

// jobDelivery is the dedupe key of a job's rerun.
func jobDelivery(job, run string) string { return "job/" + job + "/" + run }

func checkRerunnable(run *ledger.Run, d *definition) error {
	if err := d.checkEnabled(); err != nil {
		return err
	}
	if !keepsData(run) && run.Logs != workflow.LogsTopLevel {
		return errorf(ErrRefused, "run %s cannot be rerun, since logs: %s has deleted its trigger data", run.ID, run.Logs)
	}
	return nil
}

// again returns the admission of a run with another's trigger data.
func (s *Service) again(ctx context.Context, d *definition, run *ledger.Run, source ledger.Source) (admission, error) {
	trigger, err := (&archive{ctx: ctx, service: s, run: run.ID}).openTrigger()
	if err != nil {
		return admission{}, err
	}
	data, _ := trigger.value.(map[string]any)
	return admission{definition: d, source: source, parent: run.ID, trigger: data, credentials: trigger.Hidden, vetted: !failedAtAdmission(run)}, nil
}

// retryable returns an ended run that manual_retry allows to be retried, and its workflow.
func (s *Service) retryable(ctx context.Context, id string) (*ledger.Run, *definition, error) {
	run, err := s.findRun(ctx, id)
	if err == nil {
		run, err = s.settled(ctx, run.ID)
	}
	if err == nil && run == nil {
		err = errorf(ErrNotFound, "there is no run %s", id)
	}
	if err != nil {
		return nil, nil, err
	}
	d, err := s.lookUp(ctx, run.Workflow)
	if err == nil {
		err = checkRetryable(run, d, s.now())
	}
	return run, d, err
}

func checkRetryable(run *ledger.Run, d *definition, now time.Time) error {
	switch allowed := d.current.Settings.ManualRetry; {
	case !run.Status.Ended():
		return errorf(ErrRefused, "run %s is %s; only a run that has ended can be retried", run.ID, run.Status)
	case !d.Exists():
		return errorf(ErrRefused, "workflow %s has been deleted", d.name)
	case allowed.Never:
		return errorf(ErrRefused, "workflow %s has manual_retry: never", d.name)
	case allowed.Within > 0 && now.Sub(run.EndedAt) > allowed.Within:
		return errorf(ErrRefused, "run %s ended more than %s ago, which is as long as manual_retry allows", run.ID, times.FormatDuration(allowed.Within))
	}
	return nil
}

// ResumeOptions says how a run is to go on.
type ResumeOptions struct {
	// Current moves the run, and the children that it resumes, to their workflows' current versions.
	Current bool
	// Rename says, with Current, what became of steps that the current version lacks: the new id, or "" for one that is gone.
	Rename map[string]string
	// Force resumes a run although it has a successor.
	Force bool

	job string
}

// Resume goes on with a run that failed or timed out, and repeats no step that succeeded.
func (s *Service) Resume(ctx context.Context, id string, options ResumeOptions) error {
	return s.update(ctx, func(b *batch) error {
		run, _, err := s.retryable(ctx, id)
		if run != nil && options.job != "" && run.ResumedBy == options.job {
			return nil
		}
		if err != nil {
			return err
		}
		if !run.Status.Faulty() {
			return errorf(ErrRefused, "run %s is %s; only a run that failed or timed out can be resumed", run.ID, run.Status)
		}
		if err := s.checkCanGoOn(ctx, run); err != nil {
			return err
		}
		if err := s.holdToAncestor(ctx, b, run); err != nil {
			return err
		}
		if !options.Force {
			if err := s.checkRetryOnce(ctx, ledger.ResumeRuns, run, options.job); err != nil {
				return err
			}
		}
		if err := s.resumeOn(ctx, run, options); err != nil {
			return err
		}
		run.ResumedBy = options.job
		b.wakeRun(run, s.now())
		s.audit(ctx, b, "run.resume", run.ID, "")
		return nil
	})
}

// checkResumable is for a child that is resumed with its parent. If the child has been rerun by itself, its work is that rerun's.
func (s *Service) checkResumable(ctx context.Context, child *ledger.Run) error {
	if child.Successor != "" {
		return errorf(ErrRefused, "its child %s has been rerun, as run %s; to do that work again, resume the child with force, and then this run", child.ID, child.Successor)
	}
	return s.checkCanGoOn(ctx, child)
}

// checkCanGoOn refuses a run that has nothing to be resumed from, or whose version forbids it.
func (s *Service) checkCanGoOn(ctx context.Context, run *ledger.Run) error {
	own, err := s.compiled(ctx, run.Workflow, run.Version)
	switch {
	case err != nil:
		return err
	case !keepsData(run):
		return errorf(ErrRefused, "run %s cannot be resumed, since logs: %s has deleted its data", run.ID, run.Logs)
	case !own.Settings.Resume:
		return errorf(ErrRefused, "run %s cannot be resumed, since its version of workflow %s does not allow resume", run.ID, run.Workflow)
	case failedAtAdmission(run):
		return errorf(ErrRefused, "run %s failed before its first step, so there is nothing to resume; rerun it", run.ID)
	}
	return nil
}
