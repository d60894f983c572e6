package emulator

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/smithy-go"

	"bide/infra/emulator/cfn"
	"bide/internal/seam/wake"
)

// Schedule is a Scheduler schedule that was created, and may be gone.
type Schedule struct {
	Name, Expression, Target, Input string
	// Wake is the one in Input.
	Wake wake.Wake
	// Fired says that it invoked its target. Deleted says that a function deleted it, rather than it itself.
	Fired, Deleted bool
}

// Schedules returns every schedule that was ever created for a run, oldest first.
func (s *Stack) Schedules(_ context.Context, runID string) ([]Schedule, error) {
	s.schedules.mu.Lock()
	defer s.schedules.mu.Unlock()
	var schedules []Schedule
	for _, schedule := range s.schedules.history {
		if schedule.Wake.Run == runID {
			schedules = append(schedules, *schedule)
		}
	}
	return schedules, nil
}

// scheduleService passes schedules on to moto, which only stores them, and has each one fired.
type scheduleService struct {
	ctx     context.Context
	options Options
	moto    *scheduler.Client
	lambda  *lambdaService
	logs    *logs

	mu      sync.Mutex
	history []*Schedule
}

func (s *scheduleService) serveCreate(w http.ResponseWriter, r *http.Request) {
	input := &scheduler.CreateScheduleInput{Name: new(r.PathValue("name"))}
	if err := json.NewDecoder(r.Body).Decode(input); err != nil {
		refuseAsScheduler(w, err)
		return
	}
	schedule := &Schedule{Name: *input.Name, Expression: aws.ToString(input.ScheduleExpression), Target: aws.ToString(input.Target.Arn), Input: aws.ToString(input.Target.Input)}
	pump, err := s.plan(schedule, input)
	if err != nil {
		refuseAsScheduler(w, err)
		return
	}
	output, err := s.moto.CreateSchedule(s.ctx, input)
	if err != nil {
		refuseAsScheduler(w, err)
		return
	}
	s.mu.Lock()
	s.history = append(s.history, schedule)
	s.mu.Unlock()
	go pump()
	answerJSON(w, http.StatusOK, map[string]string{"ScheduleArn": aws.ToString(output.ScheduleArn)})
}

func (s *scheduleService) serveDelete(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	_, err := s.moto.DeleteSchedule(s.ctx, &scheduler.DeleteScheduleInput{Name: &name, GroupName: new(r.URL.Query().Get("groupName"))})
	if err != nil {
		refuseAsScheduler(w, err)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, schedule := range slices.Backward(s.history) {
		if schedule.Name == name {
			schedule.Deleted = true
			break
		}
	}
	answerJSON(w, http.StatusOK, map[string]string{})
}

// refuseAsScheduler keeps the code of an error that came from moto.
func refuseAsScheduler(w http.ResponseWriter, err error) {
	code := "ValidationException"
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		code = refusal.ErrorCode()
	}
	refuse(w, http.StatusBadRequest, code, err)
}

func (d *deployer) createScheduleGroup(_ string, p struct{ Name string }) (cfn.Created, error) {
	group, err := scheduler.NewFromConfig(d.aws).CreateScheduleGroup(d.ctx, &scheduler.CreateScheduleGroupInput{Name: &p.Name})
	if err != nil {
		return cfn.Created{}, err
	}
	return created(p.Name, aws.ToString(group.ScheduleGroupArn)), nil
}

func (d *deployer) createSchedule(_ string, p scheduler.CreateScheduleInput) (cfn.Created, error) {
	_, err := scheduler.NewFromConfig(d.aws).CreateSchedule(d.ctx, &p)
	return cfn.Created{Ref: aws.ToString(p.Name)}, err
}
