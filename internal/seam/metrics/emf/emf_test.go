package emf_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/metrics/emf"
)

const runID = "01JNB3V5W8K2M4P6R8T0V2X4Z6"

func TestAnEndedRunIsOneLineThatIsAlsoItsMetrics(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		lines := emf.Lines{Out: &out, Stack: "bide"}
		lines.RunEnded(metrics.Run{ID: runID, Workflow: "order", Status: engine.Succeeded, Took: 312500 * time.Microsecond})
		lines.Retried(metrics.Attempt{Run: runID, Workflow: "order", Step: "charge", Code: "timeout"})
		want := `{"msg":"run ended","run":"` + runID + `","workflow":"order","status":"succeeded","Runs":1,"RunSeconds":0.312,` +
			`"_aws":{"Timestamp":946684800000,"CloudWatchMetrics":[{"Namespace":"Bide/bide","Dimensions":[["status"]],"Metrics":[{"Name":"Runs"},{"Name":"RunSeconds"}]}]}}` + "\n" +
			`{"msg":"retry","run":"` + runID + `","workflow":"order","step":"charge","code":"timeout","Retries":1,` +
			`"_aws":{"Timestamp":946684800000,"CloudWatchMetrics":[{"Namespace":"Bide/bide","Dimensions":[[]],"Metrics":[{"Name":"Retries"}]}]}}` + "\n"
		if out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	})
}

func TestTheLongestNamesKeepARunsLineUnder500Bytes(t *testing.T) {
	var out strings.Builder
	emf.Lines{Out: &out, Stack: strings.Repeat("s", 49)}.RunEnded(metrics.Run{
		ID: runID, Workflow: strings.Repeat("w", 48), Status: engine.TimedOut,
		Step: strings.Repeat("s", 64), Code: "too_many_redirects", Took: 1000*24*time.Hour + time.Millisecond,
	})
	if out.Len() >= 500 {
		t.Errorf("the line has %d bytes", out.Len())
	}
}
