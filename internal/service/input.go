package service

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"bide/internal/mask"
	"bide/internal/value"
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
	if !value.Equal(shown[field], trigger[field]) {
		if input, err = unmask("input", input, shown[field], trigger[field]); err != nil {
			return nil, err
		}
	}
	replaced := maps.Clone(trigger)
	delete(replaced, "body") // an earlier version of Bide put a rerun's input there, beside the event or record
	replaced[field] = input
	return replaced, nil
}

// unmask returns the edited value, with the real data wherever it has kept what was shown. It refuses a mask in any other place.
func unmask(path string, edited, shown, original any) (_ any, err error) {
	if value.Equal(edited, shown) {
		return original, nil
	}
	switch edited := edited.(type) {
	case map[string]any:
		shownFields, _ := shown.(map[string]any)
		originalFields, _ := original.(map[string]any)
		result := make(map[string]any, len(edited))
		for name, field := range edited {
			if _, known := originalFields[name]; !known && strings.Contains(name, mask.Mask) {
				return nil, errMaskIn(path)
			}
			if result[name], err = unmask(path+"."+name, field, shownFields[name], originalFields[name]); err != nil {
				return nil, err
			}
		}
		return result, nil
	case []any:
		shownItems, _ := shown.([]any)
		originalItems, _ := original.([]any)
		result := make([]any, len(edited))
		for i, item := range edited {
			var shownItem, originalItem any
			// Once items have come or gone, an index may lead to another item's credential.
			if len(shownItems) == len(edited) && len(originalItems) == len(edited) {
				shownItem, originalItem = shownItems[i], originalItems[i]
			}
			if result[i], err = unmask(fmt.Sprintf("%s[%d]", path, i), item, shownItem, originalItem); err != nil {
				return nil, err
			}
		}
		return result, nil
	case string:
		if strings.Contains(edited, mask.Mask) {
			return nil, errMaskIn(path)
		}
	}
	return edited, nil
}

func errMaskIn(path string) error {
	return errorf(ErrInvalid, "%.200s holds the mask %s, and Bide cannot tell what that stands for; leave a masked value as and where it was, or give the real one", path, mask.Mask)
}
