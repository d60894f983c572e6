// Package trigger tells apart the two kinds of event that the trigger function
// gets: requests for webhooks and callbacks, and EventBridge's events.
package trigger

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"bide/internal/base/value"
	"bide/internal/entry/runtime/aws/gateway"
)

// Handler is a handler for lambda.Start.
type Handler struct {
	Hooks gateway.Handler
	// Bus is service.Service's.
	Bus func(ctx context.Context, envelope map[string]any) (runs []string, err error)
}

// Invoke implements lambda.Handler, so that a large request is parsed only once.
// After an error Lambda tries an EventBridge event again, and at last keeps it in the dead-letter queue.
func (h Handler) Invoke(ctx context.Context, payload []byte) ([]byte, error) {
	var event struct {
		gateway.Event
		DetailType *string `json:"detail-type"`
	}
	if err := json.Unmarshal(payload, &event); err != nil {
		return nil, fmt.Errorf("%w: %w", errUnknownEvent, err)
	}
	switch {
	case event.DetailType != nil:
		return h.admit(ctx, payload)
	case event.Method() == "":
		return nil, errUnknownEvent
	}
	response, err := h.Hooks(ctx, event.Event)
	if err != nil {
		return nil, err
	}
	return json.Marshal(response)
}

var errUnknownEvent = errors.New("the trigger function takes only requests from API Gateway or a function URL, and events from EventBridge; " +
	"send anything else to the stack's bus, with EventBridge Pipes for a queue or a stream")

func (h Handler) admit(ctx context.Context, payload []byte) ([]byte, error) {
	decoded, err := value.Decode(payload)
	if err != nil {
		return nil, fmt.Errorf("read the EventBridge event: %w", err)
	}
	envelope, _ := decoded.(map[string]any) // It has been read into a struct.
	runs, err := h.Bus(ctx, envelope)
	if err != nil {
		return nil, fmt.Errorf("admit the EventBridge event %v: %w", envelope["id"], err)
	}
	return json.Marshal(map[string][]string{"runs": runs})
}
