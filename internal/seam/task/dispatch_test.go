package task_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"bide/internal/core/workflow"
)

func TestEveryDeclaredTaskIsPerformed(t *testing.T) {
	var requests atomic.Int32
	server := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		refusing(http.StatusBadRequest, "Refused")(w, r)
	})
	steps := map[string]string{
		"http":   `{url: "` + server.URL + `"}`,
		"email":  `{to: a@example.com, subject: s}`,
		"slack":  `{url: "` + server.URL + `", text: t}`,
		"lambda": `{function: f}`,
		"sqs":    `{queue: q, body: b}`,
		"sns":    `{topic: t, message: m}`,
		"emit":   `{source: s, detail_type: t}`,
	}
	e := newExecutor(t, stackConfig(fakeAWS(server.URL), "arn:*"))
	for _, kind := range workflow.StepKinds {
		if !kind.IsTask() {
			continue
		}
		step, known := steps[kind.Key.Name]
		if !known {
			t.Errorf("add a step of the kind %s to this test", kind.Key.Name)
			continue
		}
		requests.Store(0)
		failure := e.Perform(t.Context(), callOf(t, kind.Key.Name+": "+step, nil)).Failure
		if requests.Load() != 1 || failure == nil || failure.Status != http.StatusBadRequest {
			t.Errorf("%s made %d requests, and gave %+v", kind.Key.Name, requests.Load(), failure)
		}
	}
}
