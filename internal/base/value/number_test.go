package value_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"bide/internal/base/value"
)

func TestANumberKeepsItsValueWhateverItsDigits(t *testing.T) {
	long := "0." + strings.Repeat("123456789", 100_000)
	for literal, want := range map[string]string{
		"99999999999999.99": "99999999999999.99", "9007199254740993.0": "9007199254740993",
		"1234.567890123456789012": "1234.567890123456789012", "-0.10": "-0.1", "-0.0": "0", "12.5E2": "1250",
		"1000000000000000000000000": "1000000000000000000000000", "1000000000000000000000000.50": "1000000000000000000000000.5",
		"10e998": "1e+999", "1e999999999": "1e+999999999", "1e99999999999999999999": "1e99999999999999999999", long: long,
	} {
		if got, err := value.Encode(decode(t, literal)); string(got) != want || err != nil {
			t.Errorf("%.40s became %.40s, %v", literal, got, err)
		}
	}
}

// Keys are stored as digests of this text, and format 1 wrote them from a float64.
func TestWhatAFloat64HoldsIsSpelledAsEncodingJSONSpellsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f := math.Round(random.NormFloat64()*math.Pow10(random.IntN(17))) * math.Pow10(random.IntN(70)-40)
		if f == 0 {
			continue
		}
		v := decode(t, strconv.FormatFloat(f, 'E', -1, 64))
		want, _ := json.Marshal([]float64{f})
		if got, err := value.Text([]any{v}); got != string(want) || err != nil {
			t.Fatalf("got %s, %v; want %s", got, err, want)
		}
		if got, err := value.Text(v); got != strconv.FormatFloat(f, 'f', -1, 64) || err != nil {
			t.Fatalf("the text of %v is %s, %v", f, got, err)
		}
	}
}

func TestOnlyEqualValuesShareAnIdentity(t *testing.T) {
	values := decode(t, `[1, 1.0, 10e-1, "1", 0.1, 0.10000000000000000001, 1e21, 1000000000000000000000, 1.5e21, 1500000000000000000000.0,
		[{"a": 1e30}], [{"a": 1000000000000000000000000000000}], 1e-7, 0.0000001, null]`).([]any)
	for _, a := range values {
		for _, b := range values {
			x, _ := value.Identity(a)
			y, _ := value.Identity(b)
			if (x == y) != value.Equal(a, b) {
				t.Errorf("%v has the identity %s, and %v has %s", a, x, b, y)
			}
		}
	}
}

func TestTextIsANumberOnlyInDecimalDigits(t *testing.T) {
	for text, want := range map[string]any{" +012 ": 12, "5.": 5, "-.50": json.Number("-0.5"), "1E3": 1000, "-0": 0} {
		if got, ok := value.NumberInText(text); got != want || !ok {
			t.Errorf("%q is %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", ".", "-", "1e", "e5", "1e+-2", "--1", "1.2.3", "1,5", "1 000", "1_000", "0x10", "NaN", "Inf", "١٢", "1e99999999999999999999"} {
		if got, ok := value.NumberInText(text); ok {
			t.Errorf("%q is %v", text, got)
		}
	}
}
