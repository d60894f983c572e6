package mask_test

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"testing"

	"bide/internal/base/mask"
	"bide/internal/base/value"
)

func decode(t testing.TB, text string) any {
	t.Helper()
	v, err := value.Decode([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestWhatAuthenticatesARequestIsMaskedAndFollowed(t *testing.T) {
	const expires = "; Expires=Wed, 21 Oct 2027 07:28:00 GMT"
	for _, c := range []struct {
		name, value, shown string
		followed           []string
	}{
		{"Authorization", "Bearer abc.defgh", "Bearer ***", []string{"abc.defgh"}},
		{"authorization", "bare-key", "***", []string{"bare-key"}},
		{"Authorization", "Own abc.defgh", "***", []string{"Own abc.defgh", "abc.defgh"}},
		{"Authorization", "Bearer 1", "***", []string{"Bearer 1"}},
		{"Proxy-Authorization", "basic YW5uOmh1bnRlcjIy", "basic ***", []string{"YW5uOmh1bnRlcjIy", "hunter22"}},
		{"Authorization", "Basic c2tfdGVzdF8xOg==", "Basic ***", []string{"c2tfdGVzdF8xOg==", "sk_test_1"}},
		{
			"Cookie", `n=1; lang=en; sid="0123456789"; session=abc; j={"id":"xyz"}`, "n=***; lang=***; sid=***; ***; j=***",
			[]string{"0123456789", "session=abc", `{"id":"xyz"}`},
		},
		{
			"set-cookie", "a=s%3A1234567" + expires + ", b=second-one; Path=/account", "a=***" + expires + ", b=***; Path=/account",
			[]string{"s%3A1234567", "s:1234567", "second-one"},
		},
		{"X-Api-Key", "key-1234", "***", []string{"key-1234"}},
		{"X-Gitlab-Token", "glpat", "***", nil},
		{"X-Hub-Signature-256", "sha256=0a1b", "***", []string{"sha256=0a1b"}},
		{"Stripe-Signature", "t=1,v1=0a1b", "***", []string{"t=1,v1=0a1b"}},
		{"X-Slack-Signature", "v0=0a1b2c", "***", []string{"v0=0a1b2c"}},
		{"Webhook-Signature", "v1,0a1b2c", "***", []string{"v1,0a1b2c"}},
		{"Idempotency-Key", "order-77", "order-77", nil},
		{"X-Event-Key", "repo:push", "repo:push", nil},
	} {
		got := mask.Following().Hide(map[string]any{"headers": map[string]any{c.name: c.value}})
		want := map[string]any{"headers": map[string]any{c.name: c.shown}}
		if !value.Equal(got.Value, want) || !slices.Equal(got.Found, c.followed) {
			t.Errorf("%s: %s: got %v and %q, want %s and %q", c.name, c.value, got.Value, got.Found, c.shown, c.followed)
		}
	}
}

func TestAValueUnderTheNameOfACredentialIsMasked(t *testing.T) {
	for given, want := range map[string]string{
		`{"access_token": "a", "refreshToken": "b", "ID_TOKEN": "c", "ClientSecret": "d", "Password": "e", "apikey": "f"}`: `{
			"access_token": "***", "refreshToken": "***", "ID_TOKEN": "***", "ClientSecret": "***", "Password": "***", "apikey": "***"}`,
		`[{"password": 1234}, {"password": ["a", "b"]}, {"user[password]": "a"}]`: `[{"password": "***"}, {"password": "***"}, {"user[password]": "***"}]`,
		`{"api_key": {"live": "12345678"}, "also": [12345678, "is 12345678"]}`:    `{"api_key": "***", "also": ["***", "is ***"]}`,
		`{"password": "1234567", "also": "1234567"}`:                              `{"password": "***", "also": "1234567"}`,
		`{"password": "ääääääa", "also": "ääääääa"}`:                              `{"password": "***", "also": "ääääääa"}`,
		`{"Authorization": "Bearer abcdefgh", "cookie": "a=b"}`:                   `{"Authorization": "Bearer ***", "cookie": "a=***"}`,
	} {
		if got, _ := mask.Following().Value(decode(t, given)); !value.Equal(got, decode(t, want)) {
			t.Errorf("%s: got %v", given, got)
		}
	}
}

func TestWhatOnlyResemblesACredentialStays(t *testing.T) {
	v := decode(t, `[{"password": null}, {"password": ""}, {"password": true}, {"password": "***"}, {"password_hint": "the cat's name"},
		{"token": "next-page-1", "authorization": "iauth_12345", "cookie": "oat and raisin"},
		"password: is missing", "?has_password=true&password=&a=b", "{\"password\": null}", "</password> done",
		"<password nil=\"true\"/> none", "<password_hint>the cat</password_hint>", "Authorization: pending", "Cookie: two for a=1", "https://ann@x.test:8080/a:b@c"]`)
	if got, changed := mask.Following().Value(v); changed {
		t.Errorf("got %v", got)
	}
}

func TestACredentialInsideTextIsMaskedAndFollowed(t *testing.T) {
	const credential = "t0ken/+&value"
	encoded := url.QueryEscape(credential)
	for text, want := range map[string]string{
		"https://x.test/a?b=1&API_KEY=" + encoded + "&c=2#d":                 "https://x.test/a?b=1&API_KEY=***&c=2#d",
		"access_token=" + encoded + "&scope=repo":                            "access_token=***&scope=repo",
		"user%5Bpassword%5D=" + encoded + "&a=1":                             "user%5Bpassword%5D=***&a=1",
		"next=" + url.QueryEscape("/a?idToken="+encoded+"&b=1"):              "next=%2Fa%3FidToken%3D***%26b%3D1",
		`got {"a": 1, "client_secret" : "t0ken\/+\u0026value", "b": 2}`:      `got {"a": 1, "client_secret" : "***", "b": 2}`,
		`"{\"password\":\"` + credential + `\",\"b\":2}"`:                    `"{\"password\":\"***\",\"b\":2}"`,
		`{"password": ["` + credential + `"], "b": 2}`:                       `{"password": ***, "b": 2}`,
		`{"refresh_token": "` + credential:                                   `{"refresh_token": "***`,
		`{"Authorization": "Bearer ` + credential + `"}`:                     `{"Authorization": "Bearer ***"}`,
		"<a:Password>t0ken/+&amp;value</a:Password>":                         "<a:Password>***</a:Password>",
		`<wsse:Password Type="urn:x#Text">t0ken/+&amp;value</wsse:Password>`: `<wsse:Password Type="urn:x#Text">***</wsse:Password>`,
		"<password>\n<![CDATA[" + credential + "]]></password>":              "<password>\n<![CDATA[***]]></password>",
		"bad {'api_key': '" + credential + "', 'b': 2}":                      "bad {'api_key': '***', 'b': 2}",
		"{'Authorization': 'Bearer " + credential + "'}":                     "{'Authorization': 'Bearer ***'}",
		"GET /\r\nAuthorization: Bearer " + credential + "\r\nHost: x":       "GET /\r\nAuthorization: Bearer ***\r\nHost: x",
		"Set-Cookie: sid=" + encoded + "; Path=/":                            "Set-Cookie: sid=***; Path=/",
		`<login password="` + credential + `"/>`:                             `<login password="***"/>`,
		"; name=\"password\"\r\n\r\n" + credential + "\r\n--b":               "; name=\"password\"\r\n\r\n***\r\n--b",
		"https://ann:" + encoded + "@x.test/":                                "https://ann:***@x.test/",
	} {
		m := mask.Following()
		if got := m.Text(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
		if got := m.Text("later " + credential); got != "later ***" {
			t.Errorf("after %s: got %s", text, got)
		}
		if got := mask.Following().Text(want); got != want {
			t.Errorf("%s masked again: got %s", want, got)
		}
	}
}

func TestPositionsLeadToSecretsAndDoNotHoldThem(t *testing.T) {
	v := map[string]any{
		"a": []any{nil, "see first-secret and first-secret"},
		"b": base64.StdEncoding.EncodeToString([]byte("x:second-secret")),
		"c": url.QueryEscape("third/secret"),
		"d": 123456789,
	}
	secrets := []string{"first-secret", "second-secret", "third/secret", "123456789"}
	positions := mask.New(secrets...).Positions(v)
	if got := strings.Join(positions, " "); got != "2.4.16 4.2.20 6.0.14 8.0.9" {
		t.Errorf("got %s", got)
	}
	found := mask.At(v, positions)
	for _, secret := range secrets {
		if !slices.Contains(found, secret) {
			t.Errorf("%s is not among %q", secret, found)
		}
	}
	if got := mask.At(v, []string{"", "-1.0.9", "99.0.9", "2.-1.9", "2.9.4", "2.4.999", "2.4.16", "2.5.17"}); !slices.Equal(got, secrets[:1]) {
		t.Errorf("bad positions gave %q", got)
	}
}

func FuzzAnyTextCanBeMasked(f *testing.F) {
	f.Add(`a=1&password=%41"password":["x\"",{://a:b@<b:password>; name="password"` + "\r\n\r\n YmlkZV, JpZGVf")
	f.Fuzz(func(t *testing.T, text string) {
		v := map[string]any{"headers": map[string]any{"cookie": text, "set-cookie": text, "authorization": text}, text: text}
		m := mask.Following()
		masked, _ := m.Value(v)
		if fields := masked.(map[string]any); len(fields) != len(v) {
			t.Errorf("a field is lost: %v", fields)
		}
		mask.At(v, m.Positions(v))
	})
}
