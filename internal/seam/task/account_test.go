package task_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bide/internal/core/engine"
	"bide/internal/seam/task"
)

// reached is the code of every call that gets to the fakes of this file.
const reached = "aws_error"

func expectCode(t *testing.T, name string, outcome engine.Outcome, code string) {
	t.Helper()
	if outcome.Failure == nil || outcome.Failure.Code != code {
		t.Errorf("%s: got %+v, want %s", name, outcome.Failure, code)
	}
}

func TestOnAStackOnlyAllowedTargetsAreReachedHoweverTheyAreNamed(t *testing.T) {
	sdk := fakeAWS(serve(t, refusing(400, "Reached")).URL)
	e := newExecutor(t, stackConfig(sdk, " arn:aws:sqs:us-east-1:123456789012:orders-*", "", "arn:aws:sns:us-east-1:123456789012:alerts",
		"arn:aws:lambda:us-east-1:123456789012:function:resize", "arn:aws:lambda:us-east-1:123456789012:function:b*"))
	for step, code := range map[string]string{
		`sqs: {body: b, queue: orders-eu}`:                                                         reached,
		`sqs: {body: b, queue: "https://sqs.us-east-1.amazonaws.com/123456789012/orders-eu"}`:      reached,
		`sqs: {body: b, queue: "https://sqs.us-east-1.amazonaws.com/210987654321/orders-eu"}`:      "target_refused",
		`sqs: {body: b, queue: "https://sqs.eu-west-1.amazonaws.com/123456789012/orders-eu"}`:      "target_refused",
		`sqs: {body: b, queue: alerts}`:                                                            "target_refused",
		`sns: {message: m, topic: alerts}`:                                                         reached,
		`sns: {message: m, topic: alerts-2}`:                                                       "target_refused",
		`lambda: {function: resize}`:                                                               reached,
		`lambda: {function: "resize:live"}`:                                                        "target_refused",
		`lambda: {function: billing}`:                                                              reached,
		`lambda: {function: bide-worker}`:                                                          "target_refused",
		`lambda: {function: "arn:aws:lambda:us-east-1:123456789012:function:bide-worker:$LATEST"}`: "target_refused",
		`emit: {source: s, detail_type: t}`:                                                        reached,
		`emit: {source: s, detail_type: t, bus: bide}`:                                             reached,
		`emit: {source: s, detail_type: t, bus: default}`:                                          "target_refused",
	} {
		expectCode(t, step, e.Perform(t.Context(), callOf(t, step, nil)), code)
	}
	byDefault := newExecutor(t, stackConfig(sdk))
	expectFailure(t, byDefault.Perform(t.Context(), callOf(t, awsSteps["lambda"]+"}", nil)), "target_refused", false, "AllowedTargets")
}

// withoutAWS leaves the SDK's default chain nothing but a loopback endpoint, and counts who asks it for the account.
func withoutAWS(t *testing.T) *atomic.Int32 {
	var asked atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("Action") != "GetCallerIdentity" {
			refusing(400, "Reached")(w, r)
			return
		}
		asked.Add(1)
		_, _ = io.WriteString(w, `<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>arn:aws:iam::123456789012:user/ada</Arn></GetCallerIdentityResult></GetCallerIdentityResponse>`)
	})
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(t.TempDir(), "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(t.TempDir(), "credentials"))
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	return &asked
}

func signIn(t *testing.T) {
	t.Setenv("AWS_REGION", "us-east-1")
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy")
}

func TestLocallyAWSIsSetUpOnFirstUseAndItsLackIsNamed(t *testing.T) {
	withoutAWS(t)
	e, call := newExecutor(t, task.Config{}), callOf(t, `lambda: {function: f}`, nil)
	expectFailure(t, e.Perform(t.Context(), call), "not_set_up", false, "AWS_REGION and credentials")
	t.Setenv("AWS_REGION", "us-east-1")
	expectFailure(t, e.Perform(t.Context(), call), "no_credentials", true, "sign in")
	signIn(t)
	expectFailure(t, e.Perform(t.Context(), call), reached, false, "Reached")
}

func TestLocallyOnlyTargetsFromDataMustBeAllowed(t *testing.T) {
	asked := withoutAWS(t)
	signIn(t)
	none, some := newExecutor(t, task.Config{}), newExecutor(t, task.Config{AllowedTargets: []string{"arn:aws:sqs:us-east-1:123456789012:orders"}})
	for _, c := range []struct {
		e             *task.Executor
		step, x, code string
		asked         int32
	}{
		{none, `lambda: {function: f}`, "", reached, 0},
		{none, `lambda: {function: "${{ vars.x }}"}`, "f", reached, 0},
		{none, `sqs: {body: b, queue: "http://localhost:9324/000000000000/q"}`, "", reached, 0},
		{none, `lambda: {function: "f-$X"}`, "1", "target_refused", 0},
		{none, `emit: {source: s, detail_type: t, bus: "$X"}`, "b", "target_refused", 0},
		{some, `sqs: {body: b, queue: "$X"}`, "orders", reached, 1},
		{some, `sqs: {body: b, queue: "$X"}`, "https://sqs.us-east-1.amazonaws.com/123456789012/orders", reached, 1},
		{some, `sqs: {body: b, queue: "$X"}`, "https://sqs.us-east-1.amazonaws.com/210987654321/orders", "target_refused", 1},
		{some, `sns: {message: m, topic: "$X"}`, "orders", "target_refused", 1},
		{some, `sns: {message: m, topic: orders}`, "", reached, 1},
	} {
		expectCode(t, c.step+" "+c.x, c.e.Perform(t.Context(), callOf(t, c.step, data{"x": c.x})), c.code)
		expectEqual(t, asked.Load(), c.asked)
	}
}
