package mask_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/mask"
)

const token = "bide_wh_0123456789abcdefghijklmnopqrstuv"

func TestEveryFormOfASecretIsMaskedAndOtherTextStaysWhole(t *testing.T) {
	m := mask.New("k3y/+x9", "", " ", `pä ss"+😀`, "100%41", "saved-with-newline\n", "?>?>?>?>", "it's&<mine>")
	for name, form := range map[string]string{
		"plain":                   "k3y/+x9",
		"query":                   "k3y%2F%2Bx9",
		"lower-case hex":          "k3y%2f%2bx9",
		"path":                    "k3y%2F+x9",
		"percent twice":           "k3y%252F%252Bx9",
		"space in a query":        url.QueryEscape(`pä ss"+😀`),
		"space in a path":         url.PathEscape(`pä ss"+😀`),
		"escaped slash":           `k3y\/+x9`,
		"escaped plus":            `k3y/\u002Bx9`,
		"escaped quote":           `pä ss\"+😀`,
		"surrogates":              `p\u00e4 ss\"+\ud83d\ude00`,
		"JSON twice":              `pä ss\\\"+😀`,
		"URL in JSON":             `k3y\/%2Bx9`,
		"JSON in a form":          url.QueryEscape(`k3y\/+x9`),
		"looks escaped":           "100%41",
		"looks escaped, escaped":  "100%2541",
		"without its line break":  "saved-with-newline",
		"HTML":                    "it&#39;s&amp;&lt;mine&gt;",
		"Slack":                   "it's&amp;&lt;mine&gt;",
		"base64":                  "azN5Lyt4OQ==",
		"base64 unpadded":         "azN5Lyt4OQ",
		"base64 for URLs":         base64.URLEncoding.EncodeToString([]byte("?>?>?>?>")),
		"base64, percent-encoded": url.QueryEscape(base64.StdEncoding.EncodeToString([]byte("?>?>?>?>"))),
	} {
		const before, after = `50% a%20b \n "`, `" c%2Fd \u00e4 %`
		if got, want := m.Text(before+form+after), before+mask.Mask+after; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestASecretInsideBase64IsMaskedAtEachAlignment(t *testing.T) {
	m := mask.New("k3y/+x9")
	for user, want := range map[string]string{"ab": "YWI6***", "abc": "YWJjO***", "abcd": "YWJjZD***"} {
		if got := m.Text(base64.StdEncoding.EncodeToString([]byte(user + ":k3y/+x9"))); got != want {
			t.Errorf("user %s: got %s, want %s", user, got, want)
		}
	}
}

func TestAShortSecretsBase64DoesNotBlankOutWords(t *testing.T) {
	if got, want := mask.New("ab").Text("Fine YWCA YWI= ab"), "Fine YWCA *** ***"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOverlappingSecretsLeaveNoRemainder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(longest int) string {
		letters := make([]byte, 1+random.IntN(longest))
		for i := range letters {
			letters[i] = "abc"[random.IntN(3)]
		}
		return string(letters)
	}
	for range 5000 {
		secrets, text := []string{word(6), word(6), word(6), word(6)}, word(40)
		var want strings.Builder
		var wantFound []string
		hiddenUntil := 0
		for i := range len(text) {
			inside := i < hiddenUntil
			for _, secret := range secrets {
				if strings.HasPrefix(text[i:], secret) {
					hiddenUntil, wantFound = max(hiddenUntil, i+len(secret)), append(wantFound, secret)
				}
			}
			if i >= hiddenUntil {
				want.WriteByte(text[i])
			} else if !inside {
				want.WriteString(mask.Mask)
			}
		}
		slices.Sort(wantFound)
		m := mask.Following(mask.NewSet(secrets[:3]...))
		m.Add(secrets[3])
		if got := m.Text(text); got != want.String() {
			t.Fatalf("%q in %s: got %s, want %s", secrets, text, got, &want)
		}
		if got := m.Found(text); !slices.Equal(got, slices.Compact(wantFound)) {
			t.Fatalf("%q in %s: found %q", secrets, text, got)
		}
	}
}

func TestTokensAreMaskedByShapeEvenByANilMasker(t *testing.T) {
	var m *mask.Masker
	for text, want := range map[string]string{
		"/hooks/order/" + token + "?a=1":      "/hooks/order/***?a=1",
		token + token:                         "***",
		strings.ReplaceAll(token, "_", "%5F"): "***",
		"bide_wh_short and bide_":             "bide_wh_short and bide_",
	} {
		if got := m.Text(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestATokenIsMaskedInBase64AtEachAlignment(t *testing.T) {
	var m *mask.Masker
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		for _, before := range []string{"", "/", "//", "https://bide.test/hooks/order/"} {
			for _, after := range []string{"", "?", "?a", "?a=1"} {
				encoded := encoding.EncodeToString([]byte(before + token + after))
				want := mask.New(token).Text(encoded)
				if got := m.Text(encoded); got != want || !strings.Contains(got, mask.Mask) || len(got) > len(encoded)-len(token) {
					t.Errorf("%s: got %s, want %s", encoded, got, want)
				}
				if got := m.Text(url.QueryEscape(encoded)); len(got) > len(encoded)-len(token) {
					t.Errorf("%s, percent-encoded: got %s", encoded, got)
				}
			}
		}
	}
}

func TestALongSecretBecomesOneMask(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var secret string
	for len(secret) < 300 {
		secret += string(rune('a' + random.IntN(26)))
		if len(secret) < 40 {
			continue
		}
		text := "(" + secret + ") (" + base64.StdEncoding.EncodeToString([]byte("x"+secret)) + ") " + secret[:39]
		if got, want := mask.New(secret).Text(text), "(***) (e***) "+secret[:39]; got != want {
			t.Fatalf("%d bytes: got %s", len(secret), got)
		}
	}
}

func TestAMaskerAddsNothingToASetThatItShares(t *testing.T) {
	set := mask.NewSet("first")
	parent, child := mask.Following(set), mask.Following(set)
	child.Add("second")
	if got := child.Text("first second") + ", " + parent.Text("first second"); got != "*** ***, *** second" {
		t.Errorf("got %s", got)
	}
}

func TestValueMasksStringsKeysAndNumbersInACopy(t *testing.T) {
	build := func() any {
		return map[string]any{
			"list":   []any{"a s3cret", 7, nil, true},
			"pin":    []any{94711, json.Number("4711.5"), json.Number("123456789012345678904711")},
			"s3cret": 1, "4711": "s3cret", "***": 3,
		}
	}
	original := build()
	got, changed := mask.New("s3cret", "4711").Value(original)
	want := map[string]any{
		"list": []any{"a ***", 7, nil, true},
		"pin":  []any{"9***", "***.5", "12345678901234567890***"},
		"***":  3, "*** (2)": "***", "*** (3)": 1,
	}
	if diff := cmp.Diff(want, got); diff != "" || !changed {
		t.Errorf("changed is %t\n%s", changed, diff)
	}
	if diff := cmp.Diff(build(), original); diff != "" {
		t.Errorf("the original changed:\n%s", diff)
	}
}

func TestAValueWithoutSecretsIsReturnedItself(t *testing.T) {
	list := []any{"plain", map[string]any{"n": 1}}
	if got, changed := mask.New("s3cret").Value(list); changed || &got.([]any)[0] != &list[0] {
		t.Errorf("got a copy, or changed is %t", changed)
	}
}

func TestFoundNamesSecretsAsTheyWereGiven(t *testing.T) {
	m := mask.New("k3y/+x9", "unused", "line\n", "in-a-key")
	got := m.Found(map[string]any{"in-a-key": []any{"azN5Lyt4OQ==", "%6Cine", token}})
	if diff := cmp.Diff([]string{"in-a-key", "k3y/+x9", "line\n"}, got); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkValueWithoutSecrets(b *testing.B) {
	letters := make([]byte, 1000)
	for i := range letters {
		letters[i] = 'a' + byte(rand.IntN(26))
	}
	var v any = map[string]any{"id": 4500000, "price": json.Number("1.5"), "url": "https://shop.test/bide_a%20b", "pad": string(letters)}
	for _, count := range []int{0, 10, 1000} {
		secrets := make([]string, count)
		for i := range secrets {
			secrets[i] = fmt.Sprintf("%x%x", rand.Uint64(), rand.Uint64())
		}
		m := mask.Following(mask.NewSet(secrets...))
		b.Run(fmt.Sprint(count, " secrets"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Value(v)
			}
		})
	}
}

func BenchmarkAdd(b *testing.B) {
	b.ReportAllocs()
	set := mask.NewSet("s3cret")
	for b.Loop() {
		mask.Following(set).Add(token)
	}
}
