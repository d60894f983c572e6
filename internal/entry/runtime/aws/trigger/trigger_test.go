package trigger_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/lambda"

	"bide/internal/base/value"
	"bide/internal/entry/runtime/aws/gateway"
	"bide/internal/entry/runtime/aws/trigger"
)

// invoke goes through aws-lambda-go, as the runtime does. Its bus answers with the event's detail for a run.
func invoke(t *testing.T, event string) (string, error) {
	t.Helper()
	answer, err := lambda.NewHandler(trigger.Handler{
		Hooks: gateway.New(http.NotFoundHandler()),
		Bus: func(_ context.Context, envelope map[string]any) ([]string, error) {
			if envelope["source"] == "down" {
				return nil, errors.New("the store is down")
			}
			detail, err := value.Encode(envelope["detail"])
			return []string{string(detail)}, err
		},
	}).Invoke(t.Context(), []byte(event))
	return string(answer), err
}

func TestEventsGoToTheBusWithEveryDigitAndRequestsToTheHooks(t *testing.T) {
	for event, want := range map[string]string{
		`{"version": "0", "detail-type": "a", "detail": {"id": 9007199254740993, "n": 123456789012345678901234567890}}`: `9007199254740993,\"n\":123456789012345678901234567890`,
		`{"httpMethod": "POST", "path": "/", "body": "{\"detail-type\": \"a\"}"}`:                                       `"statusCode":404`,
	} {
		if answer, err := invoke(t, event); err != nil || !strings.Contains(answer, want) {
			t.Errorf("%s is answered with %s and the error %v, want %s", event, answer, err, want)
		}
	}
}

func TestWhatIsNotAdmittedIsAnErrorThatSaysWhy(t *testing.T) {
	for event, want := range map[string]string{
		`{"id": "e1", "source": "down", "detail-type": "a"}`: "event e1: the store is down",
		`{"Records": []}`: "takes only", `[]`: "takes only", `null`: "takes only", `"text"`: "takes only", ``: "takes only",
	} {
		if _, err := invoke(t, event); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want %s", event, err, want)
		}
	}
}
