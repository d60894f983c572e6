package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bide/internal/base/mask"
)

// maxKeyLength bounds a record's id and an event's key, in bytes.
const maxKeyLength = 400

// A label names a type of record, an event or a callback.
const labelRule = "1 to 128 letters, digits and _ . : -"

// The group keeps Go from building a one-pass matcher, whose 128 copies of these classes would slow every start.
var labelPattern = regexp.MustCompile(`(^[\pL\pN_.:-]{1,128}$)`)

// RecordKey names a record.
type RecordKey struct{ Type, ID string }

func (k RecordKey) String() string { return k.Type + "/" + k.ID }

// ParseRecordKey reads "type/id". The id may hold further slashes.
func ParseRecordKey(text string) (RecordKey, error) {
	kind, id, _ := strings.Cut(norm.NFC.String(text), "/")
	if !labelPattern.MatchString(kind) || id == "" {
		return RecordKey{}, fmt.Errorf("%s is not a record's key; write type/id, with a type of %s", mask.Quote(text), labelRule)
	}
	if _, err := ParseEventKey(id); err != nil {
		return RecordKey{}, err
	}
	return RecordKey{Type: kind, ID: id}, nil
}

// ParseEventName checks the name of an event.
func ParseEventName(text string) (string, error) {
	text = norm.NFC.String(text)
	if !labelPattern.MatchString(text) {
		return "", fmt.Errorf("%s is not an event's name, which is %s", mask.Quote(text), labelRule)
	}
	return text, nil
}

// ParseEventKey checks the key of an event, which may be empty. Like names and records' keys it is
// put in one Unicode form, since some systems save ö as o and a mark.
func ParseEventKey(text string) (string, error) {
	text = norm.NFC.String(text)
	if len(text) > maxKeyLength {
		return "", fmt.Errorf("the key is longer than the limit of %d bytes", maxKeyLength)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("the key holds a control character, or is not UTF-8")
	}
	return text, nil
}

// ParseRecordType checks a type of record, and gives it the Unicode form that it has in a record's key.
func ParseRecordType(text string) (string, error) {
	key, err := ParseRecordKey(text + "/id")
	if err != nil || key.ID != "id" {
		return "", fmt.Errorf("%.80q is not a type of record, which is the part of a key before its first slash: %s", text, labelRule)
	}
	return key.Type, nil
}
