package emulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"bide/internal/base/times"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"
)

var scheduleName = regexp.MustCompile(`^[0-9A-Za-z_.-]{1,64}$`)

// plan returns what fires a schedule, or refuses one that AWS would refuse or that the emulator cannot time.
func (s *scheduleService) plan(schedule *Schedule, input *scheduler.CreateScheduleInput) (pump func(), err error) {
	if !scheduleName.MatchString(schedule.Name) {
		return nil, fmt.Errorf("the name %q does not match %s", schedule.Name, scheduleName)
	}
	target, err := s.lambda.find(aws.ToString(input.Target.Arn))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(schedule.Input), &schedule.Wake); err != nil {
		return nil, fmt.Errorf("the target's input: %w", err)
	}

	if schedule.Expression == "rate(1 minute)" {
		return func() {
			for times.Sleep(s.ctx, cmp.Or(s.options.SweepEvery, time.Minute)) == nil && s.markFired(schedule) {
				s.lambda.invokeAsync(target, []byte(schedule.Input))
			}
		}, nil
	}

	at, err := time.Parse("at(2006-01-02T15:04:05)", schedule.Expression)
	if err != nil || cmp.Or(aws.ToString(input.ScheduleExpressionTimezone), "UTC") != "UTC" {
		return nil, fmt.Errorf("the emulator times only rate(1 minute) and at(…) in UTC, not %s", schedule.Expression)
	}
	if at.Before(time.Now()) {
		return nil, fmt.Errorf("%s has passed", schedule.Expression)
	}
	// Of the 60 seconds in which Scheduler may fire, the first is the one that shows up an early wake.
	at = at.Truncate(time.Minute)
	if s.options.PunctualSchedules && schedule.Wake.At.Before(at) {
		at = schedule.Wake.At
	}
	return func() {
		if times.Sleep(s.ctx, time.Until(at)) != nil || !s.markFired(schedule) {
			return
		}
		s.lambda.invokeAsync(target, []byte(schedule.Input))
		if input.ActionAfterCompletion == types.ActionAfterCompletionDelete {
			if _, err := s.moto.DeleteSchedule(s.ctx, &scheduler.DeleteScheduleInput{Name: input.Name, GroupName: input.GroupName}); err != nil {
				s.logs.printf("scheduler", "%v", err)
			}
		}
	}, nil
}

// markFired reports whether the schedule is still there to fire.
func (s *scheduleService) markFired(schedule *Schedule) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !schedule.Deleted {
		schedule.Fired = true
	}
	return !schedule.Deleted
}
