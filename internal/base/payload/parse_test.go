package payload_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/payload"
	"bide/internal/base/value"
)

const form = "application/x-www-form-urlencoded"

type object = map[string]any

func TestTriggersAndRepliesAreReadAsTheirLabelSays(t *testing.T) {
	for _, c := range []struct {
		name, contentType, body string
		want                    any
	}{
		{"long id", "application/json", `{"id":820982911946154508}`, object{"id": 820982911946154508}},
		{"JSON suffix", "Application/Problem+JSON; charset=UTF-8", `7`, 7},
		{"malformed parameter", "application/json; charset", `[]`, []any{}},
		{"byte-order mark", "application/json", "\ufeff{}", object{}},
		{"UTF-16 by its mark", form, "\xff\xfe[\x001\x00]\x00", []any{1}},
		{"JSON in Latin-1", "application/json; charset=latin1", "\"K\xf6ln\"", "Köln"},
		{"empty", "image/png; charset=nonsense", "", nil},
		{"blank JSON", "application/json", "\r\n", nil},
		{"repeated field", form, "b=x+y&a=1&a=2&a=3", object{"b": "x y", "a": []any{"1", "2", "3"}}},
		{"form in Latin-1", form + "; charset=ISO-8859-1", "city=K%F6ln", object{"city": "Köln"}},
		{"form from a file", form, "\ufeffa=x;y&&b\r\n", object{"a": "x;y", "b": ""}},
		{"JSON by curl -d", form, ` {"a":"1+1=2&%"}`, object{"a": "1+1=2&%"}},
		{"unlabelled JSON", "", `[1]`, []any{1}},
		{"JSON as text", "text/plain;charset=UTF-8", `{"a":1}`, object{"a": 1}},
		{"text with a bracket", "text/plain", "[INFO] up", "[INFO] up"},
		{"a number as text", "text/plain", "007", "007"},
		{"unlabelled text", "", "a=1", "a=1"},
		{"Shift JIS", `text/plain; charset="Shift_JIS"`, "\x93\x8c\x8b\x9e", "東京"},
		{"a written U+FFFD", "text/plain; charset=utf-16be", "\xff\xfd", "\uFFFD"},
		{"SVG", "image/svg+xml", "<svg/>", "<svg/>"},
	} {
		for _, parse := range []func([]byte, string) (any, error){payload.Parse, payload.ParseReply} {
			got, err := parse([]byte(c.body), c.contentType)
			if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
				t.Errorf("%s: %v\n%s", c.name, err, diff)
			}
		}
	}
}

func TestABrokenBodyRefusesATriggerButIsKeptFromAReply(t *testing.T) {
	for _, c := range []struct {
		contentType, body, refusal string
		kept                       any
	}{
		{"application/json", `{"a":`, "invalid JSON at line 1", `{"a":`},
		{form, `{"a":1,}`, "invalid JSON", `{"a":1,}`},
		{form, `'{a:1}'`, "invalid JSON", `'{a:1}'`},
		{"", `{a:1}`, "invalid JSON", `{a:1}`},
		{form, "off=50%", "%25", "off=50%"},
		{form, "city=K%F6ln", "not valid UTF-8", "city=K%F6ln"},
		{"text/html", "K\xf6ln", "not valid UTF-8", "K\uFFFDln"},
		{"text/plain; charset=shift_jis", "a\x93", "not valid shift_jis", "a\uFFFD"},
		{"application/json; charset=klingon", "[1]", `"klingon" is not supported`, []any{1}},
		{"application/octet-stream", "\x89PNG", "not valid UTF-8", "iVBORw=="},
	} {
		if _, err := payload.Parse([]byte(c.body), c.contentType); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("trigger %q: got %v, want %s", c.body, err, c.refusal)
		}
		if got, err := payload.ParseReply([]byte(c.body), c.contentType); err != nil || !cmp.Equal(got, c.kept) {
			t.Errorf("reply %q: got %q, %v", c.body, got, err)
		}
	}
}

func TestABinaryReplyIsBase64EvenIfItIsValidUTF8(t *testing.T) {
	for _, c := range [][3]string{{"application/pdf", "%PDF", "JVBERg=="}, {"", "\x00\x01", "AAE="}} {
		if got, err := payload.ParseReply([]byte(c[1]), c[0]); got != c[2] || err != nil {
			t.Errorf("%q: got %q, %v", c[1], got, err)
		}
	}
}

func TestLimitsBindRepliesToo(t *testing.T) {
	deep := []byte(strings.Repeat("[", 101) + strings.Repeat("]", 101))
	for _, contentType := range []string{"application/json", "text/plain", form, ""} {
		if _, err := payload.ParseReply(deep, contentType); !errors.Is(err, value.ErrTooDeep) {
			t.Errorf("%q: got %v", contentType, err)
		}
	}
	if _, err := payload.ParseReply(make([]byte, value.MaxSize), "image/png"); !errors.Is(err, value.ErrTooLarge) {
		t.Errorf("past the limit in base64: got %v", err)
	}
}

func FuzzWhatIsParsedIsAJSONValue(f *testing.F) {
	f.Add([]byte("a=%F6&a=2"), form+";charset=latin1")
	f.Add([]byte("\xff\xfe{\x00"), "")
	f.Fuzz(func(t *testing.T, body []byte, contentType string) {
		v, err := payload.ParseReply(body, contentType)
		if err != nil && !errors.Is(err, value.ErrTooDeep) {
			t.Fatal(err)
		}
		if err := value.Check(v); err != nil {
			t.Fatal(err)
		}
	})
}
