package payload

import (
	"bytes"
	"encoding/base64"
	"errors"
	"mime"
	"slices"
	"strings"

	"bide/internal/base/value"
)

const formType = "application/x-www-form-urlencoded"

// binaryTypes begin the media types that are in base64 even when their bytes
// happen to be valid text.
var binaryTypes = []string{"image/", "audio/", "video/", "font/", "application/pdf", "application/zip"}

// Parse reads a trigger's body as JSON, as a form or as text, in the charset
// that contentType declares. An empty body is null.
//
// JSON often comes mislabelled: `curl -d` calls it a form. So an object or a list
// is also JSON when it is labelled as a form, as text/plain or not at all.
func Parse(plain []byte, contentType string) (any, error) {
	return parse(plain, parseLabel(contentType))
}

// ParseReply reads a reply's body like Parse, but fails only at a limit: the
// request has had its effect, whatever the reply looks like. A body that is not
// what it claims to be is kept as text, and a binary one as base64.
func ParseReply(plain []byte, contentType string) (any, error) {
	if len(plain) == 0 {
		return nil, nil
	}
	l := parseLabel(contentType)
	if l.isBinary() {
		return inBase64(plain)
	}
	v, err := parse(plain, l)
	if errors.Is(err, ErrUnsupported) {
		l.charset = ""
		v, err = parse(plain, l)
	}
	if pastLimit(err) {
		return nil, err
	}
	if err != nil {
		v, err = parse(plain, label{media: "text/*", charset: l.charset})
	}
	if err != nil {
		if !l.isText() {
			return inBase64(plain)
		}
		v = strings.ToValidUTF8(string(plain), "\uFFFD")
	}
	if text, ok := v.(string); ok && !l.isJSON() && strings.Contains(text, "\x00") {
		return inBase64(plain)
	}
	return v, nil
}

func parse(plain []byte, l label) (any, error) {
	body, charset, err := resolveCharset(plain, l.charset)
	if err != nil || len(body) == 0 {
		return nil, err
	}
	if l.media == formType && !opensLikeJSON(body) {
		return parseForm(body, charset)
	}
	if body, err = charset.toUTF8(body); err != nil {
		return nil, err
	}
	switch {
	case l.isJSON() && len(bytes.TrimSpace(body)) == 0:
		return nil, nil
	case l.isJSON(), l.media == formType, l.media == "" && opensLikeJSON(body):
		return value.Decode(body)
	case l.media == "text/plain" && opensLikeJSON(body):
		if v, err := value.Decode(body); err == nil || pastLimit(err) {
			return v, err
		}
	}
	return string(body), nil
}

// opensLikeJSON looks past a single quote, which Windows' cmd leaves in place.
func opensLikeJSON(body []byte) bool {
	body = bytes.TrimLeft(body, " \t\r\n'")
	return len(body) > 0 && (body[0] == '{' || body[0] == '[')
}

func pastLimit(err error) bool {
	return errors.Is(err, value.ErrTooLarge) || errors.Is(err, value.ErrTooDeep)
}

func inBase64(data []byte) (any, error) {
	if base64.StdEncoding.EncodedLen(len(data)) > value.MaxSize {
		return nil, value.ErrTooLarge
	}
	return base64.StdEncoding.EncodeToString(data), nil
}

// label is what a Content-Type says. Either part may be empty.
type label struct{ media, charset string }

func parseLabel(contentType string) label {
	media, _, hasParameters := strings.Cut(contentType, ";")
	l := label{media: strings.ToLower(strings.TrimSpace(media))}
	if hasParameters {
		// Malformed parameters declare no charset.
		_, parameters, _ := mime.ParseMediaType(contentType)
		l.charset = parameters["charset"]
	}
	return l
}

func (l label) isJSON() bool {
	return l.media == "application/json" || l.media == "text/json" || strings.HasSuffix(l.media, "+json")
}

func (l label) isText() bool {
	return l.isJSON() || l.media == formType || strings.HasPrefix(l.media, "text/") || strings.HasSuffix(l.media, "xml")
}

func (l label) isBinary() bool {
	return !l.isText() && slices.ContainsFunc(binaryTypes, func(prefix string) bool { return strings.HasPrefix(l.media, prefix) })
}
