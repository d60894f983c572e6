package payload

import (
	"fmt"
	"net/url"
	"strings"
)

// parseForm does not use url.ParseQuery, which refuses a semicolon in a value
// and knows no charsets.
func parseForm(body []byte, c charset) (any, error) {
	form := map[string]any{}
	// A form that is sent from a file ends with a line break.
	for field := range strings.SplitSeq(strings.TrimRight(string(body), "\r\n"), "&") {
		if field == "" {
			continue
		}
		name, text, _ := strings.Cut(field, "=")
		name, err := unescape(name, c)
		if err != nil {
			return nil, err
		}
		if text, err = unescape(text, c); err != nil {
			return nil, err
		}
		switch earlier := form[name].(type) {
		case string:
			form[name] = []any{earlier, text}
		case []any:
			form[name] = append(earlier, text)
		default:
			form[name] = text
		}
	}
	return form, nil
}

func unescape(escaped string, c charset) (string, error) {
	raw, err := url.QueryUnescape(escaped)
	if err != nil {
		return "", fmt.Errorf("invalid form: %w; write a percent sign as %%25", err)
	}
	text, err := c.toUTF8([]byte(raw))
	return string(text), err
}
