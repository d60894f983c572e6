package aws

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"bide/internal/seam/wake"
)

// scheduleLead keeps a schedule's time from passing before Scheduler has it: what it does with a past one is not documented.
const scheduleLead = time.Minute

func (k *Waker) createSchedule(ctx context.Context, w wake.Wake, event []byte) error {
	at := w.At
	if time.Until(at) < scheduleLead {
		at = time.Now().Add(scheduleLead)
	}
	// A schedule fires anywhere in the minute that it names. Naming one that
	// starts at or after the wake's time means that it is never early.
	minute := roundUp(at, time.Minute)

	_, err := k.scheduler.CreateSchedule(ctx, &scheduler.CreateScheduleInput{
		GroupName:                  &k.config.ScheduleGroup,
		Name:                       new(timerName(w, maxScheduleName)),
		ScheduleExpression:         new(minute.Format("at(2006-01-02T15:04:05)")),
		ScheduleExpressionTimezone: new("UTC"),
		FlexibleTimeWindow:         &types.FlexibleTimeWindow{Mode: types.FlexibleTimeWindowModeOff},
		ActionAfterCompletion:      types.ActionAfterCompletionDelete,
		Target: &types.Target{
			Arn:     &k.config.WorkerARN,
			RoleArn: &k.config.SchedulerRoleARN,
			// json.Marshal has escaped "<", so no text of a user's can pass for one of Scheduler's <aws.scheduler.…> keywords.
			Input: new(string(event)),
			// The sweep has long recovered a wake that is an hour late.
			RetryPolicy:      &types.RetryPolicy{MaximumRetryAttempts: new(int32(10)), MaximumEventAgeInSeconds: new(int32(3600))},
			DeadLetterConfig: &types.DeadLetterConfig{Arn: &k.config.DeadLettersARN},
		},
	})
	if err != nil && !is[*types.ConflictException](err) {
		return fmt.Errorf("create the schedule: %w", err)
	}
	return nil
}

func (k *Waker) deleteSchedule(ctx context.Context, w wake.Wake) error {
	_, err := k.scheduler.DeleteSchedule(ctx, &scheduler.DeleteScheduleInput{
		GroupName: &k.config.ScheduleGroup,
		Name:      new(timerName(w, maxScheduleName)),
	})
	if err != nil && !is[*types.ResourceNotFoundException](err) {
		return fmt.Errorf("delete the schedule: %w", err)
	}
	return nil
}
