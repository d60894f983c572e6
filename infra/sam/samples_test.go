//go:build aws

package sam_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"bide/infra/emulator"
	"bide/internal/seam/wake"
)

// stack runs each function in the runtime emulator with env.json laid over its environment, as `sam local` does.
type stack struct{ *emulator.Stack }

func TestSampleEvents(t *testing.T) {
	var env struct{ Parameters map[string]string }
	must(t, json.Unmarshal(read(t, "env.json"), &env))
	started, err := emulator.StartStack(emulator.Options{EnvVars: env.Parameters, SweepEvery: time.Hour})
	must(t, err)
	defer started.Close()
	s := stack{started}
	for _, name := range []string{"sample-webhook", "sample-event"} {
		s.api(t, http.MethodPut, "/workflows/"+name, read(t, name+".yaml"))
	}

	t.Run("each of ours is handled", s.testOwnSamples)
	t.Run("the worker's advances the run whose id is put in", s.testWorkerSample)
	t.Run("each of AWS's is handled or clearly refused", s.testSamplesOfAWS)
	if strings.Contains(s.Logs(), "panic") {
		t.Errorf("a function panicked:\n%s", s.Logs())
	}
}

func (s stack) testOwnSamples(t *testing.T) {
	answers := map[string]string{
		"api-health.json": `"statusCode":200`, "sweeper-sweep.json": "null", "worker-wake.json": "null",
		"trigger-event.json": `{"runs":["0`, "trigger-webhook.json": `"statusCode":202`,
	}
	files, err := os.ReadDir("events")
	must(t, err)
	for _, file := range files {
		function, _, _ := strings.Cut(file.Name(), "-")
		want, known := answers[file.Name()]
		if answer, failed := s.invoke(t, function, read(t, "events/"+file.Name())); failed || !known || !strings.Contains(answer, want) {
			t.Errorf("%s is answered with %s, want %q", file.Name(), answer, want)
		}
	}
}

func (s stack) testWorkerSample(t *testing.T) {
	defer s.DropWakes(func(w wake.Wake) bool { return w.Run != "" })()
	var started struct{ Run string }
	must(t, json.Unmarshal(s.api(t, http.MethodPost, "/workflows/sample-webhook/runs", []byte(`{"input": {"name": "Ada"}}`)), &started))
	s.invoke(t, "worker", bytes.ReplaceAll(read(t, "events/worker-wake.json"), []byte("RUN_ID"), []byte(started.Run)))
	if run := s.api(t, http.MethodGet, "/runs/"+started.Run, nil); !bytes.Contains(run, []byte("Hello, Ada")) {
		t.Errorf("the run is %s", run)
	}
}

func (s stack) testSamplesOfAWS(t *testing.T) {
	s.api(t, http.MethodPut, "/workflows/from-aws", []byte(`{name: from-aws, trigger: {event: {pattern: {source: [{prefix: aws.}]}}}, steps: [{id: note, set: 1}]}`))
	samples := map[string][]byte{"own-stream.json": []byte(`{"Records": [{"eventSource": "aws:kinesis"}]}`)}
	files, _ := filepath.Glob("../../../shared/vectors/lambda/*.json") // The pattern is well-formed.
	for _, file := range files {
		samples[filepath.Base(file)] = read(t, file)
	}
	const refused = "takes only"
	for name, event := range samples {
		want := map[string]string{"trigger": refused, "api": refused, "worker": refused, "sweeper": "null"}
		switch kind, _, _ := strings.Cut(name, "-"); kind {
		case "apigw", "function":
			want["trigger"], want["api"] = `"statusCode":404`, `"statusCode":`
		case "eventbridge":
			want["trigger"] = `{"runs":["0`
		}
		for function, part := range want {
			if answer, failed := s.invoke(t, function, event); failed != (part == refused) || !strings.Contains(answer, part) {
				t.Errorf("the %s answers %s with %s, want %s", function, name, answer, part)
			}
		}
	}
}

func (s stack) invoke(t *testing.T, function string, event []byte) (answer string, failed bool) {
	t.Helper()
	output, err := lambda.NewFromConfig(s.AWS).Invoke(t.Context(), &lambda.InvokeInput{FunctionName: new("bide-engine-" + function), Payload: event})
	must(t, err)
	return string(output.Payload), output.FunctionError != nil
}

func (s stack) api(t *testing.T, method, path string, body []byte) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/api"+path, bytes.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s %s; error %v", method, path, response.Status, answer, err)
	}
	return answer
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
