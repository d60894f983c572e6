package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// changeHead applies one change to the head of a workflow that exists.
func (s *Service) changeHead(ctx context.Context, name, action, detail string, change func(*batch, *definition) error) (Workflow, error) {
	var d *definition
	err := s.update(ctx, func(b *batch) (err error) {
		if d, err = s.existing(ctx, name); err != nil {
			return err
		}
		ticking := d.ticking()
		if err := change(b, d); err != nil {
			return err
		}
		b.add(d.writes()...)
		s.audit(ctx, b, action, name, detail)
		return s.reschedule(ctx, b, d, ticking)
	})
	if err != nil {
		return Workflow{}, err
	}
	return s.show(ctx, d)
}

// Enable lets a workflow start runs.
func (s *Service) Enable(ctx context.Context, name string) (Workflow, error) {
	return s.changeHead(ctx, name, "workflow.enable", "", func(_ *batch, d *definition) error {
		d.Disabled = false
		return checkSound(d.current) // its schedule might not be readable, and would then never be armed
	})
}

// Disable keeps a workflow from starting runs. Those under way go on.
func (s *Service) Disable(ctx context.Context, name string, held ledger.Choice) (Workflow, error) {
	return s.changeHead(ctx, name, "workflow.disable", string(held), func(b *batch, d *definition) error {
		if d.Disabled && held == "" {
			return nil
		}
		d.Disabled, d.Stopped = true, s.chance.id(s.now())
		return s.chooseForHeld(ctx, b, d, ledger.Decision{Choice: held, On: ledger.Disabled}, "disabling workflow "+name)
	})
}

// RotateToken gives a workflow's webhook a new token. The old one stops working at once.
func (s *Service) RotateToken(ctx context.Context, name string) (Workflow, error) {
	shown, err := s.changeHead(ctx, name, "workflow.rotate_token", "", func(b *batch, d *definition) error {
		receipt, err := s.findReceipt(ctx, "webhook token "+name, nil)
		if err != nil {
			return err
		}
		if receipt.repeated {
			return errRepeated
		}
		b.addReceipt(receipt)
		d.Token = s.chance.token("wh")
		return nil
	})
	if errors.Is(err, errRepeated) {
		return s.Workflow(ctx, name)
	}
	return shown, err
}

// errRepeated ends a change that its idempotency key shows to have been made.
var errRepeated = errors.New("the request is a repeat")

var liveStatuses = []engine.Status{engine.Queued, engine.Held, engine.Running, engine.Waiting, engine.Suspended}

// Delete removes a workflow, and keeps its history. It is refused while there are live runs, unless they are to be cancelled.
func (s *Service) Delete(ctx context.Context, name string, cancelRuns bool) error {
	_, err := s.changeHead(ctx, name, "workflow.delete", "", func(b *batch, d *definition) error {
		if cancelRuns {
			// Not by status, in whose index a run that is moving could be missed. Twice, since a run that is new may be in no index yet.
			for _, delay := range []time.Duration{0, time.Minute} {
				s.addJob(b, &ledger.Job{Action: ledger.CancelRuns, Status: ledger.JobRunning, By: actor(ctx), Filter: ledger.Filter{Workflow: name}}, delay)
			}
			if err := s.addDecision(ctx, d, ledger.Decision{Choice: ledger.Never, On: ledger.Deleted}); err != nil {
				return err
			}
		} else if err := s.checkNoneLive(ctx, name); err != nil {
			return err
		}
		d.Deleted, d.Stopped = true, s.chance.id(s.now())
		b.removal = true
		b.register(d.current, nil)
		return nil
	})
	return err
}

// checkNoneLive looks a second time where indexes lag, by when they show every run that was acknowledged before the first.
func (s *Service) checkNoneLive(ctx context.Context, name string) error {
	if err := s.checkNoneListed(ctx, name); err != nil || s.config.IndexLag == 0 {
		return err
	}
	if err := sleep(ctx, s.config.IndexLag); err != nil {
		return err
	}
	return s.checkNoneListed(ctx, name)
}

func (s *Service) checkNoneListed(ctx context.Context, name string) error {
	for after := ""; ; {
		live, next, err := s.findRuns(ctx, ledger.Filter{Workflow: name, Statuses: liveStatuses}, after, 1)
		if err == nil && len(live) > 0 {
			err = errorf(ErrRefused, "workflow %s has live runs, such as %s, which is %s; let them end, or cancel them with it", name, live[0].ID, live[0].Status)
		}
		if after = next; err != nil || next == "" {
			return err
		}
	}
}
