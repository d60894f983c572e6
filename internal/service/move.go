package service

import (
	"context"
	"fmt"
	"slices"

	"bide/internal/base/document"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// MissingStepsError is the refusal to move a run to a version that would repeat its steps under other names. It is an ErrRefused.
type MissingStepsError struct {
	// Steps lists the ids of those that have succeeded, or may have had their effect, in the run or in the children that it would resume.
	Steps []string
}

func (e *MissingStepsError) Error() string {
	return fmt.Sprintf("the current version lacks %s, which the run has done or may have; say what became of each with rename: {%s: NEW_ID}, or {%[2]s: null} if it is gone",
		document.Join(e.Steps, "and"), e.Steps[0])
}

// Unwrap makes it an error of the caller's.
func (e *MissingStepsError) Unwrap() error { return errorf(ErrRefused, "%s", e.Error()) }

// resumeOn makes an ended run ready to go on, on the version that the options ask for.
func (s *Service) resumeOn(ctx context.Context, run *ledger.Run, options ResumeOptions) error {
	if options.Current {
		if err := s.moveToCurrent(ctx, run, options.Rename); err != nil {
			return err
		}
	} else if len(options.Rename) > 0 {
		return errorf(ErrInvalid, "rename is for a run that moves to another version; set version to current")
	}
	run.ResumedOnCurrent, run.Rename = options.Current, options.Rename
	run.Resume()
	return nil
}

// moveToCurrent puts an ended run, in memory, on the current version of its workflow. It also refuses
// for the children that a resume would move later, so that the run does not fail again at their calls.
func (s *Service) moveToCurrent(ctx context.Context, run *ledger.Run, rename map[string]string) error {
	missing, err := s.moveWithChildren(ctx, run, rename)
	if err != nil || len(missing) == 0 {
		return err
	}
	slices.Sort(missing)
	return &MissingStepsError{Steps: slices.Compact(missing)}
}

func (s *Service) moveWithChildren(ctx context.Context, run *ledger.Run, rename map[string]string) (missing []string, err error) {
	d, err := s.existing(ctx, run.Workflow)
	if err != nil {
		return nil, err
	}
	if err := checkSound(d.current); err != nil {
		return nil, err
	}
	done, err := s.doneBy(ctx, run)
	if err != nil {
		return nil, err
	}
	if run.Version != d.Version {
		own, err := s.compiled(ctx, run.Workflow, run.Version)
		if err != nil {
			return nil, err
		}
		if missing, err = (engine.Move{From: own, To: d.current, Done: done, Rename: rename}).Apply(&run.State); err != nil {
			return nil, errorf(ErrInvalid, "in workflow %s, %v", run.Workflow, err)
		}
		run.Version = d.Version
	}
	for _, path := range done.Calls() {
		call := done.Steps[path]
		if call.Status == engine.Succeeded {
			continue
		}
		child, err := ledger.GetRun(ctx, s.store, call.Child)
		if err != nil {
			return nil, err
		}
		if child == nil || !child.Status.Ended() || child.Status == engine.Succeeded {
			continue
		}
		inChild, err := s.moveWithChildren(ctx, child, rename)
		if ignoreNotFound(err) != nil {
			return nil, err
		}
		missing = append(missing, inChild...)
	}
	return missing, nil
}
