package task

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

func (e *Executor) performEmit(ctx context.Context, call *workflow.EmitCall) engine.Outcome {
	if call.Bus != nil || e.account.stack != nil {
		return e.putEvent(ctx, call, *cmp.Or(call.Bus, &e.account.bus))
	}
	if e.emit == nil {
		return engine.Outcome{Failure: notSetUp("has no bus to put the event on; name one with `bus`")}
	}
	if err := e.emit(ctx, call.Envelope(e.now())); err != nil {
		return engine.Outcome{Failure: &engine.Failure{
			Code: "bus_error", Message: "could not hand the event to Bide's bus", Transient: true, Body: validText(err.Error()),
		}}
	}
	return emitted(call.Key)
}

func (e *Executor) putEvent(ctx context.Context, call *workflow.EmitCall, bus workflow.Target) engine.Outcome {
	var entry types.PutEventsResultEntry
	failure := e.callTarget(ctx, bus, call.Idempotent, func(sdk aws.Config, bus workflow.Target) error {
		answer, err := eventbridge.NewFromConfig(sdk).PutEvents(ctx, &eventbridge.PutEventsInput{Entries: []types.PutEventsRequestEntry{{
			EventBusName: nameOrARN(bus),
			Source:       &call.Source,
			DetailType:   &call.DetailType,
			Detail:       aws.String(string(call.Detail)),
			Resources:    call.Resources(),
		}}})
		if err != nil {
			return err
		}
		if len(answer.Entries) != 1 {
			return errors.New("the answer says nothing of the event")
		}
		entry = answer.Entries[0]
		return nil
	})
	if failure == nil && aws.ToString(entry.EventId) == "" {
		// PutEvents succeeds even when its entries fail.
		failure = awsFailure(http.StatusOK, aws.ToString(entry.ErrorCode), aws.ToString(entry.ErrorMessage))
	}
	if failure != nil {
		return engine.Outcome{Failure: failure}
	}
	return emitted(*entry.EventId)
}

func emitted(id string) engine.Outcome {
	return engine.Outcome{Output: map[string]any{"event_id": id}}
}
