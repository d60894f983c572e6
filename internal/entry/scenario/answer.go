package scenario

import (
	"context"
	"fmt"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/service/trigger"
)

// callers plays those who have sent a sync webhook, and wait for its answer.
type callers struct {
	now      func() time.Time
	answers  trigger.Answers
	story    *story
	follower *follower
	masker   *mask.Masker
}

// await keeps the caller of a sync webhook waiting, if its delivery started a run.
func (c *callers) await(ctx context.Context, outcome *Outcome, admitted apitypes.Admitted) error {
	run := c.follower.byID[admitted.Run]
	if run == nil || admitted.Duplicate {
		return c.reply(outcome, apitypes.Answer{})
	}
	run.caller = outcome
	return c.answer(ctx, run)
}

// answer gives a run's waiting caller its answer, once there is one.
func (c *callers) answer(ctx context.Context, run *followedRun) error {
	caller := run.caller
	if caller == nil {
		return nil
	}
	answer, by, err := c.answers.Look(ctx, run.id)
	if err != nil || !by.IsZero() {
		return err
	}
	run.caller = nil
	return c.reply(caller, answer)
}

func (c *callers) reply(caller *Outcome, answer apitypes.Answer) error {
	status, body := answer.Response(caller.Run)
	caller.Answer = &Answer{At: apitypes.Shown(c.now()), Status: status}
	c.story.tell(c.follower.byID[caller.Run], fmt.Sprintf("the webhook's caller gets %d", status))
	if body == nil {
		return nil
	}
	data, err := value.Load(body)
	if err != nil {
		return err
	}
	masked, _ := c.masker.Value(data)
	if masked == nil {
		return nil
	}
	caller.Answer.Body, err = value.Encode(masked)
	return err
}
