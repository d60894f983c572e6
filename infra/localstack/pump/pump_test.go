//go:build aws

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	"github.com/aws/aws-sdk-go-v2/service/scheduler/types"

	"bide/infra/emulator"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

// Like LocalStack, moto only stores schedules.
func TestTheSweepFiresEachMinuteAndAOneTimeScheduleOnce(t *testing.T) {
	inputs := make(chan string, 10)
	functions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		input, _ := io.ReadAll(r.Body)
		inputs <- string(input)
		w.WriteHeader(http.StatusAccepted)
	}))
	defer functions.Close()
	sdk := emulator.StartStore(t).AWS
	p := pump{
		scheduler: scheduler.NewFromConfig(sdk), group: "default",
		lambda: lambda.NewFromConfig(sdk, func(o *lambda.Options) { o.BaseEndpoint = &functions.URL }),
	}
	for name, expression := range map[string]string{"sweep": "rate(1 minute)", "held": "at(2099-01-01T09:01:00)"} {
		if _, err := p.scheduler.CreateSchedule(t.Context(), &scheduler.CreateScheduleInput{
			Name: &name, ScheduleExpression: &expression, FlexibleTimeWindow: &types.FlexibleTimeWindow{Mode: types.FlexibleTimeWindowModeOff},
			Target: &types.Target{Arn: new("arn:aws:lambda:us-east-1:123456789012:function:f"), RoleArn: new("role"), Input: &name},
		}); err != nil {
			t.Fatal(err)
		}
	}

	now := time.Date(2099, 1, 1, 9, 0, 0, 0, time.UTC)
	for _, want := range [][]string{{"sweep"}, nil, {"held", "sweep"}, nil, {"sweep"}} {
		err := p.fireDue(t.Context(), now)
		var got []string
		for len(inputs) > 0 {
			got = append(got, <-inputs)
		}
		slices.Sort(got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("at %s it fired %q, want %q; error %v", now, got, want, err)
		}
		now = now.Add(30 * time.Second)
	}
}
