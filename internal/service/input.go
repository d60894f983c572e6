package service

import (
	"context"
	"maps"

	"bide/internal/base/mask"
	"bide/internal/base/value"
)

// InputField names the part of a run's trigger data that a rerun's new input replaces.
func InputField[T any](trigger map[string]T) string {
	for _, field := range []string{"event", "record"} {
		if _, given := trigger[field]; given {
			return field
		}
	}
	return "body"
}

// withInput returns a run's trigger data with the input in place of what the trigger gave.
func (s *Service) withInput(ctx context.Context, run string, trigger map[string]any, input any) (map[string]any, error) {
	field := InputField(trigger)
	if _, isObject := input.(map[string]any); field != "body" && !isObject {
		return nil, errorf(ErrInvalid, "the input takes the place of trigger.%s, so it must be an object, but it is %s", field, value.Kind(input))
	}
	masked, err := s.maskedTrigger(ctx, run)
	if err != nil {
		return nil, err
	}
	shown, err := loadObject(masked)
	if err != nil {
		return nil, err
	}
	// A new input is often an edited copy of what the history shows, and a mask must not be sent on as if it were data.
	if input, err = mask.RestoreWhole("input", input, trigger[field], shown[field]); err != nil {
		return nil, errorf(ErrInvalid, "%v", err)
	}
	replaced := maps.Clone(trigger)
	delete(replaced, "body") // an earlier version of Bide put a rerun's input there, beside the event or record
	replaced[field] = input
	return replaced, nil
}
