package aws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sfn/types"

	"bide/internal/seam/wake"
)

// longestExecution stays well inside the year after which Step Functions fails an execution.
const longestExecution = 300 * 24 * time.Hour

// executionInput is what statemachines/wait.asl.json reads, and what an operator sees in the AWS console.
type executionInput struct {
	// Until is in whole seconds, since a Wait state drops the rest.
	Until time.Time       `json:"until"`
	Wake  json.RawMessage `json:"wake"`
}

func (k *Waker) startExecution(ctx context.Context, w wake.Wake, event []byte) error {
	until := w.At
	if time.Until(until) > longestExecution {
		until = time.Now().Add(longestExecution)
	}
	input, err := json.Marshal(executionInput{Until: roundUp(until, time.Second), Wake: event})
	if err != nil {
		return err
	}
	_, err = k.sfn.StartExecution(ctx, &sfn.StartExecutionInput{
		StateMachineArn: &k.config.WaitMachineARN,
		Name:            new(timerName(w, maxExecutionName)),
		Input:           new(string(input)),
	})
	if err != nil && !is[*types.ExecutionAlreadyExists](err) {
		return fmt.Errorf("start the wait machine: %w", err)
	}
	return nil
}

// stopExecution reports whether the wake has an execution, running or not.
func (k *Waker) stopExecution(ctx context.Context, w wake.Wake) (found bool, err error) {
	executions := strings.Replace(k.config.WaitMachineARN, ":stateMachine:", ":execution:", 1)
	_, err = k.sfn.StopExecution(ctx, &sfn.StopExecutionInput{
		ExecutionArn: new(executions + ":" + timerName(w, maxExecutionName)),
		Cause:        new("The run no longer needs this timer."),
	})
	if err != nil && !is[*types.ExecutionDoesNotExist](err) {
		return false, fmt.Errorf("stop the wait machine: %w", err)
	}
	return err == nil, nil
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
