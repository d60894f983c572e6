package aws_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/google/go-cmp/cmp"

	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	awswake "bide/internal/seam/wake/aws"
)

const runID = "01JGKZ0000AAAAAAAAAAAAAAAA"

// call is a request that the real SDK made.
type call struct {
	operation, path string
	header          http.Header
	body            struct {
		Name, Input, ExecutionArn, ScheduleExpression, ActionAfterCompletion string
		Target                                                               struct{ Input string }
	}
}

// services answers the SDK in memory. It refuses an operation with the error code given for it.
type services struct {
	refusals map[string]string
	calls    []call
}

func (s *services) Do(r *http.Request) (*http.Response, error) {
	c := call{path: r.URL.Path, header: r.Header}
	_, c.operation, _ = strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	switch {
	case strings.HasSuffix(c.path, "/invocations"):
		c.operation = "Invoke"
	case strings.HasPrefix(c.path, "/schedules/") && r.Method == http.MethodPost:
		c.operation = "CreateSchedule"
	case strings.HasPrefix(c.path, "/schedules/"):
		c.operation = "DeleteSchedule"
	}
	if r.Body != nil {
		if err := json.NewDecoder(r.Body).Decode(&c.body); err != nil {
			return nil, err
		}
	}
	s.calls = append(s.calls, c)

	answer := httptest.NewRecorder()
	if code := s.refusals[c.operation]; code != "" {
		answer.Header().Set("X-Amzn-Errortype", code)
		answer.WriteHeader(http.StatusBadRequest)
	}
	_, err := io.WriteString(answer, "{}")
	return answer.Result(), err
}

func (s *services) operations() string {
	var names []string
	for _, c := range s.calls {
		names = append(names, c.operation)
	}
	return strings.Join(names, " ")
}

func (s *services) waker(scheduleLongWaits bool) *awswake.Waker {
	sdk := aws.Config{Region: "us-east-1", BaseEndpoint: new("http://127.0.0.1"), Credentials: aws.AnonymousCredentials{}, HTTPClient: s}
	return awswake.New(sdk, awswake.Config{
		WorkerARN:         "worker",
		WaitMachineARN:    "arn:aws:states:us-east-1:1:stateMachine:wait",
		ScheduleGroup:     "bide",
		ScheduleLongWaits: scheduleLongWaits,
	})
}

// runWake is due after the given time. In a bubble, now is midnight on 1 January 2000.
func runWake(cause wake.Cause, after time.Duration) wake.Wake {
	return wake.Wake{
		Key: store.Key{Partition: "run/" + runID, Sort: "head"}, At: time.Now().Add(after).UTC(),
		Cause: cause, Generation: 3, Workflow: "order", Run: runID, Reason: "Waiting for <payment>",
	}
}

// arm returns the one call that arming made.
func arm(t *testing.T, w wake.Wake) call {
	t.Helper()
	var s services
	if err := s.waker(false).Arm(t.Context(), w); err != nil || len(s.calls) != 1 {
		t.Fatalf("Arm called %q and returned %v", s.operations(), err)
	}
	return s.calls[0]
}

func TestCauseAndTimeChooseTheService(t *testing.T) {
	for name, test := range map[string]struct {
		cause     wake.Cause
		after     time.Duration
		longWaits bool
		refusals  map[string]string
		want      string
		fails     bool
	}{
		"ready":                     {cause: wake.Ready, want: "Invoke"},
		"a wait that is due":        {cause: wake.Wait, want: "Invoke"},
		"a hold that is overdue":    {cause: wake.Held, after: -time.Hour, want: "Invoke"},
		"a wait":                    {cause: wake.Wait, after: time.Hour, want: "StartExecution"},
		"a timeout":                 {cause: wake.Timeout, after: time.Hour, want: "StartExecution"},
		"a retry":                   {cause: wake.Retry, after: time.Second, want: "StartExecution"},
		"a hold":                    {cause: wake.Held, after: time.Second, want: "CreateSchedule"},
		"a short wait by LongWaits": {cause: wake.Wait, after: 2 * time.Minute, longWaits: true, want: "StartExecution"},
		"a long wait by LongWaits":  {cause: wake.Wait, after: 2*time.Minute + 1, longWaits: true, want: "CreateSchedule"},
		"a wait armed twice": {cause: wake.Wait, after: time.Hour, want: "StartExecution",
			refusals: map[string]string{"StartExecution": "ExecutionAlreadyExists"}},
		"a hold armed twice": {cause: wake.Held, after: time.Hour, want: "CreateSchedule",
			refusals: map[string]string{"CreateSchedule": "ConflictException"}},
		"a refused start": {cause: wake.Wait, after: time.Hour, want: "StartExecution CreateSchedule",
			refusals: map[string]string{"StartExecution": "ExecutionLimitExceeded"}},
		"both refused": {cause: wake.Wait, after: time.Hour, want: "StartExecution CreateSchedule", fails: true,
			refusals: map[string]string{"StartExecution": "ExecutionLimitExceeded", "CreateSchedule": "ServiceQuotaExceededException"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := services{refusals: test.refusals}
				err := s.waker(test.longWaits).Arm(t.Context(), runWake(test.cause, test.after))
				if s.operations() != test.want || (err != nil) != test.fails {
					t.Errorf("Arm called %q and returned %v; want %q, failing: %t", s.operations(), err, test.want, test.fails)
				}
			})
		})
	}
}

func TestAReadyWakeDoesNotWaitForTheWorker(t *testing.T) {
	if got := arm(t, runWake(wake.Ready, 0)).header.Get("X-Amz-Invocation-Type"); got != "Event" {
		t.Errorf("the invocation type is %q", got)
	}
}

func TestAnExecutionRoundsUpStopsAt300DaysAndCarriesTheWakeUnchanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for after, until := range map[time.Duration]string{
			time.Millisecond:          "2000-01-01T00:00:01Z",
			5 * time.Second:           "2000-01-01T00:00:05Z",
			10 * 365 * 24 * time.Hour: "2000-10-27T00:00:00Z",
		} {
			w := runWake(wake.Wait, after)
			var input struct {
				Until string
				Wake  wake.Wake
			}
			if err := json.Unmarshal([]byte(arm(t, w).body.Input), &input); err != nil {
				t.Fatal(err)
			}
			if input.Until != until || !cmp.Equal(input.Wake, w) {
				t.Errorf("a wait of %s has the input %+v; want the wake, until %s", after, input, until)
			}
		}
	})
}

func TestAScheduleNamesAMinuteThatIsNeitherEarlyNorAboutToPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(30 * time.Second)
		for after, want := range map[time.Duration]string{
			time.Second:                       "at(2000-01-01T00:02:00)",
			150 * time.Second:                 "at(2000-01-01T00:03:00)",
			150*time.Second + time.Nanosecond: "at(2000-01-01T00:04:00)",
		} {
			schedule := arm(t, runWake(wake.Held, after)).body
			if schedule.ScheduleExpression != want || schedule.ActionAfterCompletion != "DELETE" {
				t.Errorf("a hold of %s is %+v; want %s, deleting itself", after, schedule, want)
			}
			if strings.Contains(schedule.Target.Input, "<") {
				t.Errorf("Scheduler could find a keyword in %s", schedule.Target.Input)
			}
		}
	})
}

func TestNamesSayWhatWaitsAndFitTheirService(t *testing.T) {
	w := runWake(wake.Retry, time.Hour)
	if got, want := arm(t, w).body.Name, "order_"+runID+"_retry_3"; got != want {
		t.Errorf("the execution is named %s, want %s", got, want)
	}
	w.Workflow, w.Generation = strings.Repeat("w", 48), 1_000_000
	if got := arm(t, w).body.Name; len(got) != 80 || !strings.HasSuffix(got, runID+"_retry_1000000") {
		t.Errorf("the execution of a long-named workflow is named %s", got)
	}
	w.Cause = wake.Held
	if got := path.Base(arm(t, w).path); len(got) != 64 || !strings.HasSuffix(got, runID+"_held_1000000") {
		t.Errorf("the schedule of a long-named workflow is named %s", got)
	}
}

func TestOtherItemsGetNamesOfTheirOwn(t *testing.T) {
	at := time.Now().Add(time.Hour)
	seen := make(map[string]bool)
	for _, w := range []wake.Wake{
		{Key: store.Key{Partition: "job/ä", Sort: "b c"}, At: at},
		{Key: store.Key{Partition: "job/äb", Sort: " c"}, At: at},
		{Key: store.Key{Partition: "job/ä", Sort: "b c"}, At: at.Add(time.Hour)},
	} {
		w.Cause, w.Generation = wake.Wait, 1
		name := arm(t, w).body.Name
		if seen[name] || !regexp.MustCompile(`^item_[0-9a-f]+_wait_1$`).MatchString(name) {
			t.Errorf("%+v is named %s, after %v", w, name, seen)
		}
		seen[name] = true
	}
}

func TestDisarmFindsTheTimerWithNothingRemembered(t *testing.T) {
	for name, test := range map[string]struct {
		cause    wake.Cause
		refusals map[string]string
		want     string
		fails    bool
	}{
		"ready":        {cause: wake.Ready},
		"an execution": {cause: wake.Wait, want: "StopExecution"},
		"a hold":       {cause: wake.Held, want: "DeleteSchedule"},
		"a wait that went to Scheduler": {cause: wake.Wait, want: "StopExecution DeleteSchedule",
			refusals: map[string]string{"StopExecution": "ExecutionDoesNotExist"}},
		"a wait that is gone": {cause: wake.Wait, want: "StopExecution DeleteSchedule",
			refusals: map[string]string{"StopExecution": "ExecutionDoesNotExist", "DeleteSchedule": "ResourceNotFoundException"}},
		"a refusal": {cause: wake.Wait, want: "StopExecution", fails: true,
			refusals: map[string]string{"StopExecution": "AccessDeniedException"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := services{refusals: test.refusals}
			err := s.waker(false).Disarm(t.Context(), runWake(test.cause, time.Hour))
			if s.operations() != test.want || (err != nil) != test.fails {
				t.Errorf("Disarm called %q and returned %v; want %q, failing: %t", s.operations(), err, test.want, test.fails)
			}
			if strings.HasPrefix(test.want, "StopExecution") {
				if got, want := s.calls[0].body.ExecutionArn, "arn:aws:states:us-east-1:1:execution:wait:order_"+runID+"_wait_3"; got != want {
					t.Errorf("it stopped %s, want %s", got, want)
				}
			}
		})
	}
}
