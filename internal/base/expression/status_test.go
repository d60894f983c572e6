package expression_test

import "testing"

func TestAStatusThatNoStepHasIsRefused(t *testing.T) {
	wantErrors(t, map[string]string{
		`steps.a.status == "Succeeded"`:                `never "Succeeded"; did you mean "succeeded"?`,
		`"timed_out" != steps.a.status`:                "it is succeeded, failed, skipped or cancelled",
		`steps.a.status not in ["failed", "canceled"]`: `did you mean "cancelled"?`,
	})
}
