// Package aws delivers wakes on AWS: at once by an asynchronous invoke of the
// worker, and later by Step Functions or EventBridge Scheduler.
package aws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"bide/internal/seam/wake"
)

// longWait is where a wait becomes long enough to bear Scheduler's imprecision.
const longWait = 2 * time.Minute

// Config names the parts of the stack that deliver wakes.
type Config struct {
	WorkerARN      string
	WaitMachineARN string
	ScheduleGroup  string
	// SchedulerRoleARN lets a schedule invoke the worker, and write to the queue at DeadLettersARN.
	SchedulerRoleARN string
	DeadLettersARN   string
	// ScheduleLongWaits gives waits of over two minutes to Scheduler, which is cheaper and less punctual.
	ScheduleLongWaits bool
}

// Waker implements wake.Waker.
type Waker struct {
	config    Config
	lambda    *lambda.Client
	sfn       *sfn.Client
	scheduler *scheduler.Client
}

// New returns a Waker. It makes no call.
func New(sdk aws.Config, config Config) *Waker {
	return &Waker{
		config:    config,
		lambda:    lambda.NewFromConfig(sdk),
		sfn:       sfn.NewFromConfig(sdk),
		scheduler: scheduler.NewFromConfig(sdk),
	}
}

// Arm implements wake.Waker.
func (k *Waker) Arm(ctx context.Context, w wake.Wake) error {
	event, err := json.Marshal(w)
	if err != nil {
		return fmt.Errorf("encode the wake: %w", err)
	}
	left := time.Until(w.At)
	switch {
	case isInvokedAtOnce(w, left):
		return k.invoke(ctx, event)
	case k.config.prefersSchedule(w, left):
		return k.createSchedule(ctx, w, event)
	}
	refusal := k.startExecution(ctx, w, event)
	if refusal == nil {
		return nil
	}
	if err := k.createSchedule(ctx, w, event); err != nil {
		return errors.Join(refusal, err)
	}
	return nil
}

// isInvokedAtOnce says whether a wake with so much time left needs no timer.
func isInvokedAtOnce(w wake.Wake, left time.Duration) bool {
	// A throttle or a paced job may have many short pauses, which the worker sits out.
	shortPause := w.Run == "" && left <= wake.Early
	return w.Cause == wake.Ready || left <= 0 || shortPause
}

// prefersSchedule says whether a wake goes to Scheduler without trying Step Functions first.
func (c Config) prefersSchedule(w wake.Wake, left time.Duration) bool {
	distantTick := w.Cause == wake.Tick && left >= scheduleLead
	longEnough := c.ScheduleLongWaits && left > longWait
	return w.Cause == wake.Held || distantTick || longEnough
}

// Disarm implements wake.Waker. A wake for which Step Functions has no execution went to Scheduler, if anywhere.
func (k *Waker) Disarm(ctx context.Context, w wake.Wake) error {
	if w.Cause == wake.Ready {
		return nil
	}
	if w.Cause != wake.Held {
		if found, err := k.stopExecution(ctx, w); found || err != nil {
			return err
		}
	}
	return k.deleteSchedule(ctx, w)
}

func (k *Waker) invoke(ctx context.Context, event []byte) error {
	_, err := k.lambda.Invoke(ctx, &lambda.InvokeInput{
		FunctionName:   &k.config.WorkerARN,
		InvocationType: types.InvocationTypeEvent,
		Payload:        event,
	})
	if err != nil {
		return fmt.Errorf("invoke the worker: %w", err)
	}
	return nil
}

// roundUp returns the first multiple of unit at or after t, in UTC.
func roundUp(t time.Time, unit time.Duration) time.Time {
	return t.Add(unit - 1).Truncate(unit).UTC()
}
