package scenario

import (
	"context"
	"fmt"

	"bide/internal/apitypes"
	"bide/internal/base/value"
)

// await keeps the caller of a sync webhook waiting, if its delivery started a run.
func (p *player) await(ctx context.Context, outcome *Outcome, duplicate bool) error {
	run := p.byID[outcome.Run]
	if run == nil || duplicate {
		return p.reply(outcome, apitypes.Answer{})
	}
	run.caller = outcome
	return p.answer(ctx, run)
}

// answer gives a run's waiting caller its answer, once there is one.
func (p *player) answer(ctx context.Context, run *followedRun) error {
	caller := run.caller
	if caller == nil {
		return nil
	}
	answer, by, err := p.service.Answers.Look(ctx, run.id)
	if err != nil || !by.IsZero() {
		return err
	}
	run.caller = nil
	return p.reply(caller, answer)
}

func (p *player) reply(caller *Outcome, answer apitypes.Answer) error {
	status, body := answer.Response(caller.Run)
	caller.Answer = &Answer{At: apitypes.Shown(p.now), Status: status}
	p.tell(p.byID[caller.Run], fmt.Sprintf("the webhook's caller gets %d", status))
	if body == nil {
		return nil
	}
	data, err := value.Load(body)
	if data, _ = p.report.masker.Value(data); err == nil && data != nil {
		caller.Answer.Body, err = value.Encode(data)
	}
	return err
}
