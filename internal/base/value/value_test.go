package value_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/value"
)

func decode(t testing.TB, text string) any {
	t.Helper()
	v, err := value.Decode([]byte(text))
	if err != nil {
		t.Fatalf("Decode(%.40q): %v", text, err)
	}
	return v
}

func TestNumbersTakeTheNarrowestTypeThatHoldsThem(t *testing.T) {
	got := decode(t, "\ufeff"+`{"n": [9007199254740993, 1.5, 1e3, 0.0, 9223372036854775808, 1e400, 1e-400]}`+"\r\n")
	want := map[string]any{"n": []any{9007199254740993, json.Number("1.5"), 1000, 0,
		json.Number("9223372036854775808"), json.Number("1e+400"), json.Number("1e-400")}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNumberAcceptsOnlyJSONLiterals(t *testing.T) {
	if n, err := value.Number("-12"); n != -12 || err != nil {
		t.Errorf("got %v, %v", n, err)
	}
	for _, literal := range []string{"", "01", "+1", "1.", ".5", "0x10", "NaN", "Inf", "1_000", " 1", "1\n"} {
		if n, err := value.Number(literal); err == nil {
			t.Errorf("Number(%q) = %v", literal, n)
		}
	}
}

func TestMalformedJSONIsRefusedWithItsPosition(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "line 1, column 1: unexpected end",
		"{\n  \"é\": tru }": "line 2, column 11",
		`[1, ]`:             "column 5: invalid character ']' looking for beginning of value; remove the comma",
		"// note\n{}":       "JSON has no comments",
		"```json\n{}":       "remove the lines of ```",
		`{“a”: 1}`:          "straight double quotes",
		`{"a": 1`:           "line 1, column 8: unexpected end",
		`{} {}`:             "line 1, column 4",
		`[1]]`:              "line 1, column 4",
		"[\n\"K\xf6ln\"]":   "line 2, column 3: the text is not UTF-8",
		"\xff\xfe{\x00}":    "UTF-16",
	} {
		if _, err := value.Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode(%q): got %v, want %q", text, err, want)
		}
	}
}

func TestLimitsBindDecodeAndCheckButNotLoad(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	quoted := func(n int) string { return `"` + strings.Repeat("x", n-2) + `"` }
	for text, want := range map[string]error{
		nested(value.MaxDepth): nil, nested(value.MaxDepth + 1): value.ErrTooDeep,
		quoted(value.MaxSize): nil, quoted(value.MaxSize + 1): value.ErrTooLarge,
	} {
		if _, err := value.Decode([]byte(text)); !errors.Is(err, want) {
			t.Errorf("Decode of %d bytes: got %v, want %v", len(text), err, want)
		}
		v, err := value.Load([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := value.Check(v); !errors.Is(err, want) {
			t.Errorf("Check of %d bytes: got %v, want %v", len(text), err, want)
		}
	}
	if _, err := value.Decode([]byte(nested(50_000))); !errors.Is(err, value.ErrTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestCheckStopsEarlyOnSharedParts(t *testing.T) {
	var v any = []any{}
	for range 90 {
		v = []any{v, v}
	}
	if err := value.Check(v); !errors.Is(err, value.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestCheckRefusesWhatIsNotJSON(t *testing.T) {
	for _, v := range []any{1.5, math.NaN(), []any{math.Inf(1)}, int64(1), map[string]any{"a": []string{}}} {
		if value.Check(v) == nil {
			t.Errorf("Check(%#v) passed", v)
		}
	}
}

func TestCheckAllocatesNothing(t *testing.T) {
	v := decode(t, `{"a": [1, 2.5, 1e-9, "é\n", null, true], "b": {"c": 123456789012345678901234}}`)
	if n := testing.AllocsPerRun(10, func() { _ = value.Check(v) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestTextWritesPlainDigitsAndJSON(t *testing.T) {
	for text, want := range map[string]string{
		`"a<b"`: "a<b", `true`: "true", `4500000.0`: "4500000", `-0.0`: "0", `-12.50`: "-12.5",
		`1e21`: "1000000000000000000000", `1e-7`: "0.0000001", `1e400`: "1" + strings.Repeat("0", 400),
		`123456789012345678901234567890`: "123456789012345678901234567890",
		`{"b": [4500000.0], "a": "<&>"}`: `{"a":"<&>","b":[4500000]}`,
	} {
		if got, err := value.Text(decode(t, text)); got != want || err != nil {
			t.Errorf("Text(%s) = %q, %v", text, got, err)
		}
	}
	for _, v := range []any{nil, math.Inf(1), json.Number("1e99999999999999999999")} {
		if got, err := value.Text(v); err == nil {
			t.Errorf("Text(%v) = %.20q", v, got)
		}
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	ascending := decode(t, `[-1e400, -9223372036854775809, -9223372036854775808, -1.5, 0, 1e-400, 0.5, 1,
		9007199254740992.0, 9007199254740993, 9223372036854775807, 9223372036854775808, 9223372036854775809, 1e30, 1e400]`).([]any)
	for i, a := range ascending {
		for j, b := range ascending {
			if got, ok := value.Compare(a, b); !ok || got != max(-1, min(1, i-j)) {
				t.Errorf("Compare(%v, %v) = %d, %v", a, b, got, ok)
			}
		}
	}
}

func TestEqualIgnoresHowANumberIsHeld(t *testing.T) {
	for pair, want := range map[string]bool{
		`[1, 1.0]`: true, `[1e20, 100000000000000000000]`: true, `[1e400, 10E399]`: true, `[null, null]`: true,
		`[{"a": [1]}, {"a": [1.0]}]`: true, `[{"a": null}, {"b": null}]`: false, `[[], {}]`: false,
		`[1, "1"]`: false, `["1", [1]]`: false, `[0, null]`: false, `[9007199254740993, 9007199254740992.0]`: false,
	} {
		v := decode(t, pair).([]any)
		if value.Equal(v[0], v[1]) != want || value.Equal(v[1], v[0]) != want {
			t.Errorf("Equal%s is not %v", pair, want)
		}
	}
}

func FuzzDecodedValuesSurviveStorageAndHaveTheirSize(f *testing.F) {
	f.Add(`{"a\"": [1e-7, 1e-10, 1e21, -0.0, 0.000001, 1e400, 1.2345678901234567e18, {}, []], "b": "\u2028\u0001\t\\é\u007f<"}`)
	f.Add(`[1,`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := value.Decode([]byte(text))
		if err != nil {
			return
		}
		data, err := value.Encode(v)
		if err != nil {
			t.Fatal(err)
		}
		if size, err := value.Size(v); size != len(data) || err != nil {
			t.Errorf("Size = %d, %v; %s has %d bytes", size, err, data, len(data))
		}
		if loaded, err := value.Load(data); err != nil || !reflect.DeepEqual(v, loaded) {
			t.Errorf("%s loads as %v, %v", data, loaded, err)
		}
	})
}

func FuzzJSONIsReadAndWrittenAsByTheStandardLibrary(f *testing.F) {
	for _, text := range []string{
		`{"a": 1, "a": [true, false, null], "": "\ud800 \ud83d\ude00 \b\f\u2029"}`, `[1e-7, 12.50]`, `{"a": 1,}`, `[1] 2`, `]`, `{1: 2}`, `[}`, `01`, ``,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := value.Load([]byte(text))
		if (err == nil) != json.Valid([]byte(text)) {
			t.Fatalf("%q: %v", text, err)
		}
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		var standard strings.Builder
		encoder := json.NewEncoder(&standard)
		encoder.SetEscapeHTML(false)
		data, err := value.Encode(v)
		if err := errors.Join(err, encoder.Encode(v), json.Unmarshal(data, &got)); err != nil {
			t.Fatal(err)
		}
		if string(data)+"\n" != standard.String() || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %s; the standard library writes %s", text, data, &standard)
		}
	})
}

// Digests of encoded values are stored, so these bytes may never change.
func TestEncodeWritesExactlyTheseBytes(t *testing.T) {
	for want, v := range map[string]any{
		`{"A":1,"a":2,"é":3,"\ufffd":4}`:               map[string]any{"\xff": 4, "é": 3, "a": 2, "A": 1},
		"{\"\uffff\":1,\"😀\":2}":                       map[string]any{"😀": 2, "\uffff": 1},
		`[0.10,-0,1E+400,12345678901234567890.5]`:      []any{json.Number("0.10"), json.Number("-0"), json.Number("1E+400"), json.Number("12345678901234567890.5")},
		`"<&>/\"\\\b\f\n\r\t\u0000\u001f\u2028\u2029"`: "<&>/\"\\\b\f\n\r\t\x00\x1f\u2028\u2029",
		"\"\x7f\ufffd\"":                               "\x7f\ufffd",
		`"a\ufffd\ufffd<\u2028"`:                       "a\xff\xc3<\u2028",
		`[null,null,[],{}]`:                            []any{[]any(nil), map[string]any(nil), []any{}, map[string]any{}},
		`{"a":"<","b":""}`:                             map[string]string{"b": "", "a": "<"},
	} {
		if got, err := value.Encode(v); string(got) != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
