package workflow

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"bide/internal/base/value"
)

// maxAWSMessage is the most that SQS, SNS, EventBridge and an asynchronous invoke take.
const maxAWSMessage = 1 << 20

var errControl = errors.New("it holds a line break or another control character")

// limitError names a limit of a task's own, and counts as value.ErrTooLarge.
type limitError string

func (e limitError) Error() string        { return string(e) }
func (e limitError) Is(target error) bool { return target == value.ErrTooLarge }

// within returns an error if what has more than limit of the unit.
func within(what string, count, limit int, unit string) error {
	if count <= limit {
		return nil
	}
	return limitError(fmt.Sprintf("%s has %d %s, past the limit of %d", what, count, unit, limit))
}

// line returns a parser of one line of text. It drops the space around it, such as the
// line break that ends a YAML block.
func line(limit int) func(string) (string, error) {
	return func(text string) (string, error) {
		text = strings.TrimSpace(text)
		if strings.ContainsFunc(text, unicode.IsControl) {
			return "", errControl
		}
		return text, within("it", utf8.RuneCountInString(text), limit, "characters")
	}
}
