package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/ledger"
)

// RunActions are what can be done to a run, in the order in which to offer them.
var RunActions = []ledger.Action{ledger.ReleaseRuns, ledger.ResumeRuns, ledger.RerunRuns, ledger.CancelRuns}

// Allowed says what can be done to a run as it is now.
type Allowed struct {
	Actions []ledger.Action
	// Refusals says why each action that suits the run's status is not among them.
	Refusals []string
	// Superseded, unless nil, says why a rerun or resume needs force.
	Superseded *SupersededError
	// CurrentVersion is that of the run's workflow, or zero if it has been deleted.
	CurrentVersion int
}

// Allowed makes the checks of Release, Resume, Rerun and Cancel, and changes nothing.
func (s *Service) Allowed(ctx context.Context, id string) (Allowed, error) {
	run, err := s.findRun(ctx, id)
	if err != nil {
		return Allowed{}, err
	}
	d, err := s.lookUp(ctx, run.Workflow)
	if err != nil {
		return Allowed{}, err
	}
	var allowed Allowed
	if d.Exists() {
		allowed.CurrentVersion = d.Version
	}
	for _, action := range RunActions {
		if !slices.Contains(actionStatuses[action], run.Status) {
			continue
		}
		switch refusal := s.checkAction(ctx, action, run, d); {
		case refusal == nil:
			allowed.Actions = append(allowed.Actions, action)
		case !isCallers(refusal):
			return allowed, refusal
		case !slices.Contains(allowed.Refusals, refusal.Error()):
			allowed.Refusals = append(allowed.Refusals, refusal.Error())
		}
	}
	if run.Status.Faulty() {
		line, err := s.lineage(ctx, run)
		if err != nil {
			return allowed, err
		}
		allowed.Superseded, _ = errors.AsType[*SupersededError](checkNoSuccessor(line))
	}
	return allowed, nil
}

// checkAction refuses an action that suits the run's status, but that its workflow or its stored data rules out.
func (s *Service) checkAction(ctx context.Context, action ledger.Action, run *ledger.Run, d *definition) error {
	switch action {
	case ledger.ResumeRuns:
		return cmp.Or(checkRetryable(run, d, s.now()), s.checkCanGoOn(ctx, run))
	case ledger.RerunRuns:
		return cmp.Or(checkRetryable(run, d, s.now()), checkRerunnable(run, d))
	}
	return nil
}

// BulkActions returns the actions that Bulk takes with a filter.
func BulkActions(f ledger.Filter) []ledger.Action {
	return slices.DeleteFunc(slices.Clone(RunActions), func(action ledger.Action) bool {
		_, err := newJob(BulkRequest{Action: action, Filter: f}, f.Until)
		return err != nil
	})
}

// JobFilter returns a job's filter, which matches no run that was triggered after the job began.
func (s *Service) JobFilter(ctx context.Context, id string) (ledger.Filter, error) {
	_, job, _, err := s.findJob(ctx, id)
	if err != nil {
		return ledger.Filter{}, err
	}
	return boundedFilter(job), nil
}

func boundedFilter(job *ledger.Job) ledger.Filter {
	filter := job.Filter
	filter.Until = times.Earliest(filter.Until, job.CreatedAt.Add(time.Nanosecond))
	return filter
}
