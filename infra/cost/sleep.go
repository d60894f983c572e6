package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	lambdatypes "github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"bide/infra/emulator"
	"bide/internal/ledger"
)

// passSleep stands for the three days. The run has parked and armed its timer for the whole of
// them; this moves the times in its header back by as much, and has that timer's wake delivered now.
func (p *player) passSleep(ctx context.Context, run *ledger.Run) error {
	open := run.State.Branches[0].Open
	for _, t := range []*time.Time{&run.WakeAt, &run.Due, &run.Timer.At, &open.StartedAt, &open.WakeAt} {
		*t = t.Add(-sleep)
	}
	if _, err := p.store.Commit(ctx, run.Write()); err != nil {
		return err
	}
	executions, err := p.Executions(ctx, run.ID)
	schedules, schedulesErr := p.Schedules(ctx, run.ID)
	err = errors.Join(err, schedulesErr)
	switch {
	case err != nil:
		return err
	case len(executions)+len(schedules) != 1:
		return fmt.Errorf("the wait has %d executions and %d schedules", len(executions), len(schedules))
	case len(executions) == 1:
		return p.hurryExecution(ctx, executions[0])
	}
	_, err = lambda.NewFromConfig(p.AWS).Invoke(ctx, &lambda.InvokeInput{
		FunctionName: &schedules[0].Target, InvocationType: lambdatypes.InvocationTypeEvent, Payload: []byte(schedules[0].Input),
	})
	return err
}

// hurryExecution runs the wait machine with the same input but for its time, and counts the transitions.
func (p *player) hurryExecution(ctx context.Context, waiting emulator.Execution) error {
	var input map[string]any
	if err := json.Unmarshal([]byte(waiting.Input), &input); err != nil {
		return err
	}
	input["until"] = time.Now().UTC().Format(time.RFC3339)
	text, err := json.Marshal(input)
	if err != nil {
		return err
	}
	client := sfn.NewFromConfig(p.AWS)
	started, err := client.StartExecution(ctx, &sfn.StartExecutionInput{
		StateMachineArn: new(p.Outputs["WaitMachineArn"]), Name: new(waiting.Name + "-now"), Input: new(string(text)),
	})
	if err != nil {
		return err
	}
	return poll(ctx, func() (bool, error) {
		history, err := client.GetExecutionHistory(ctx, &sfn.GetExecutionHistoryInput{ExecutionArn: started.ExecutionArn})
		if err != nil || len(history.Events) == 0 || history.Events[len(history.Events)-1].Type != types.HistoryEventTypeExecutionSucceeded {
			return false, err
		}
		for _, event := range history.Events {
			if kind := string(event.Type); strings.HasSuffix(kind, "StateEntered") || strings.HasPrefix(kind, "Execution") {
				p.meter.with(func() { p.meter.usage.transitions++ })
			}
		}
		return true, nil
	})
}
