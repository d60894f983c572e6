package payload

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

type charset struct {
	name     string
	encoding encoding.Encoding
}

var (
	utf8Charset    = charset{"UTF-8", unicode.UTF8}
	byteOrderMarks = []struct {
		mark string
		charset
	}{
		{"\xef\xbb\xbf", utf8Charset},
		{"\xff\xfe", charset{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}},
		{"\xfe\xff", charset{"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}},
	}
)

// resolveCharset returns the body and the charset that it is in. As in browsers,
// a byte-order mark outranks the declared name; such a body comes back in UTF-8.
func resolveCharset(body []byte, declared string) ([]byte, charset, error) {
	for _, bom := range byteOrderMarks {
		if rest, ok := bytes.CutPrefix(body, []byte(bom.mark)); ok {
			rest, err := bom.toUTF8(rest)
			return rest, utf8Charset, err
		}
	}
	if declared == "" || len(body) == 0 {
		return body, utf8Charset, nil
	}
	known, err := htmlindex.Get(declared)
	if err != nil {
		return nil, charset{}, fmt.Errorf("the charset %.40q is %w; send UTF-8", declared, ErrUnsupported)
	}
	return body, charset{declared, known}, nil
}

func (c charset) toUTF8(data []byte) ([]byte, error) {
	if c.encoding == unicode.UTF8 {
		if !utf8.Valid(data) {
			return nil, c.invalid()
		}
		return data, nil
	}
	text, err := c.encoding.NewDecoder().Bytes(data)
	if err == nil && bytes.ContainsRune(text, utf8.RuneError) {
		// Decoders put U+FFFD for what is invalid. Only if the sender wrote that
		// character does the text encode back to the same bytes.
		if again, err := c.encoding.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, data) {
			return nil, c.invalid()
		}
	}
	return text, err
}

func (c charset) invalid() error {
	return fmt.Errorf("the body is not valid %s; name its real charset in Content-Type, as in \"; charset=ISO-8859-1\"", c.name)
}
