package expression_test

import (
	"net/url"
	"strings"
	"testing"
)

// resolveURL pipes in data for DATA, and the var base for BASE.
func resolveURL(src, base, data string) (*url.URL, bool, error) {
	s := withBody(map[string]any{"x": data})
	s.vars["URL"] = base
	return template(strings.NewReplacer("DATA", "${{ b.x }}", "BASE", "${{ vars.URL }}").Replace(src)).URL(s)
}

func TestPipedDataIsEncodedForItsPartOfTheURL(t *testing.T) {
	for _, c := range []struct{ src, base, data, want string }{
		{"https://x.test/people/DATA", "", "a/b c?d", "https://x.test/people/a%2Fb%20c%3Fd"},
		{"https://x.test/?q=DATA&r=DATA#DATA", "", "a&c=+#ö", "https://x.test/?q=a%26c%3D%2B%23%C3%B6&r=a%26c%3D%2B%23%C3%B6#a%26c%3D%2B%23%C3%B6"},
		{"https://x.test?q=DATA", "", "", "https://x.test?q="},
		{"https://x.test/fDATA.json", "", "", "https://x.test/f.json"},
		{"https://x.test/DATA", "", "%2e%2e", "https://x.test/%252e%252e"},
		{"https://x.test/50%DATA", "", "2F", "https://x.test/50%252F"},
		{" HTTPS://x.test/my ö|%2F/DATA?a=c d#e#f\n", "", "a/c", "https://x.test/my%20%C3%B6%7C%2F/a%2Fc?a=c%20d#e%23f"},
		{"https://DATA:${{ secrets.KEY }}@x.test/", "", "evil.test/@", "https://evil.test%2F%40:k3y%2F+x9@x.test/"},
		{"https://x.test/?k=${{ secrets.KEY }}&n=${{ b.y ?? 4500000.0 }}", "", "", "https://x.test/?k=k3y%2F%2Bx9&n=4500000"},
		{"BASE", "http://[::1]:8080/a%2Fc/../?k=1\n", "", "http://[::1]:8080/a%2Fc/../?k=1"},
		{"BASE/DATA", "https://x.test/v1", "a/c", "https://x.test/v1/a%2Fc"},
		{"BASEDATA", "https://x.test/?q=", "..", "https://x.test/?q=.."},
		{"https://BASE/DATA", "api.x.test:8443", "1", "https://api.x.test:8443/1"},
		{"BASE://x.test", "http", "", "http://x.test"},
	} {
		if u, trusted, err := resolveURL(c.src, c.base, c.data); err != nil || u.String() != c.want || !trusted {
			t.Errorf("%+v: got %v, trusted %v, %v", c, u, trusted, err)
		}
	}
}

func TestAHostThatDependsOnDataIsNotTrusted(t *testing.T) {
	for _, c := range []struct{ src, base, data, want string }{
		{"DATA", "", "https://y.test/a?c=d", "https://y.test/a?c=d"},
		{"DATA/orders", "", "https://y.test", "https://y.test/orders"},
		{"https://DATA.x.test/", "", "shop-1", "https://shop-1.x.test/"},
		{"https://x.test:DATA/", "", "8080", "https://x.test:8080/"},
		{"BASEDATA.x.test", "https://shop-", "1", "https://shop-1.x.test"},
		{"${{ vars.URL + b.x }}", "https://x.test", "/a", "https://x.test/a"},
		{"${{ b.y ?? vars.URL }}", "https://x.test", "", "https://x.test"},
	} {
		if u, trusted, err := resolveURL(c.src, c.base, c.data); err != nil || u.String() != c.want || trusted {
			t.Errorf("%+v: got %v, trusted %v, %v", c, u, trusted, err)
		}
	}
}

func TestDataThatWouldLeadElsewhereFailsWithoutShowingTheURL(t *testing.T) {
	for _, c := range []struct{ src, base, data, want string }{
		{"https://x.test/a/DATA/c", "", "", "trigger.body.x makes a segment"},
		{"https://x.test/a/DATA", "", "..", "segment"},
		{"https://x.test/a/DATADATA?q", "", ".", "segment"},
		{"https://x.test/a/%2EDATA#f", "", ".", "segment"},
		{"BASEDATA", "https://x.test/a/", "", "segment"},
		{"https://DATA.x.test/", "", "y.test/", "letters, digits and hyphens"},
		{"https://DATA/x.test", "", "", "letters, digits and hyphens"},
		{"https://x.test.DATA", "", "@y.test", "letters, digits and hyphens"},
		{"BASEDATA", "https://x.test", "ing", "write a / before it"},
		{"BASEDATA", "https://x.test:80", "80", "write a / before it"},
		{"https://x.testDATA/a", "", "ing", "write a / before it"},
		{"https://BASEDATA/a", "x.test", "ing", "write a / before it"},
		{"https://DATA.x.testDATA:81", "", "ing", "write a / before it"},
		{"BASEDATA", "", "https://x.test", "must start with"},
		{"https://BASE", "x.test/path", "", "only a host and port"},
		{"https://x.test:DATA", "", "http", "host or port"},
		{"https://x.test:DATA", "", "70000", "host or port"},
		{"DATA", "", "file://x.test/etc", "must start with"},
		{"DATA", "", "https://x.test/\r\nHost: y", "line break"},
		{"DATA/DATA", "", "https://x.test/\x00", "control character"},
		{"BASE", "https://x.test y/", "", "host or port"},
	} {
		_, trusted, err := resolveURL(c.src, c.base, c.data)
		wantError(t, c.src, err, c.want)
		if trusted || err != nil && strings.Contains(err.Error(), "x.test") {
			t.Errorf("%+v: trusted %v, %v", c, trusted, err)
		}
	}
}

func TestAURLFollowsAChangeOfItsVariable(t *testing.T) {
	fixed := template("${{ vars.API }}/orders")
	for _, base := range []string{"https://a.test", "https://a.test", "https://b.test", "https://a.test"} {
		s := withBody(nil)
		s.vars["API"] = base
		u, trusted, err := fixed.URL(s)
		if err != nil || !trusted || u.String() != base+"/orders" {
			t.Fatalf("with %s: %v, trusted %t, %v", base, u, trusted, err)
		}
		u.RawQuery = "changed=by-the-caller"
	}
}

func TestCheckURLRefusesWhatNoDataCouldMend(t *testing.T) {
	for _, src := range []string{"https://x.test", "${{ item }}", "${{ item }}/a", "http://${{ item }}:${{ index }}/${{ item }}"} {
		if err := template(src).CheckURL(); err != nil {
			t.Errorf("%s: %v", src, err)
		}
	}
	for src, want := range map[string]string{
		"": "must start with", "x.test/a": "must start with", "ftp://x.test": "must start with", "http${{ item }}://x.test": "must start with",
		"https:///${{ item }}": "no host", "https://u@:80": "no host", "https://x.test:port": "host or port", "${{ item }}/a\nc": "line break",
	} {
		wantError(t, src, template(src).CheckURL(), want)
	}
}

func FuzzDataNeverMovesAURLsBoundaries(f *testing.F) {
	for _, data := range []string{"a/b c?d", "..", "%2F#@\\", "\x00\xff"} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		u, trusted, err := resolveURL("https://DATA@x.test/a b/DATA/c?q=DATA&r=1#DATA", "", data)
		if err != nil {
			if data != "" && data != "." && data != ".." {
				t.Fatal(err)
			}
			return
		}
		sent := must(url.Parse(u.String()))
		if !trusted || sent.Host != "x.test" || sent.User.Username() != data || sent.Path != "/a b/"+data+"/c" ||
			strings.Count(sent.EscapedPath(), "/") != 3 || sent.Query().Get("q") != data || len(sent.Query()) != 2 || sent.Fragment != data {
			t.Errorf("%q gives %v", data, u)
		}
	})
}

func BenchmarkURL(b *testing.B) {
	t := template("https://api.example.com/orders/${{ b.id }}?city=${{ b.name }}")
	for b.Loop() {
		if _, _, err := t.URL(order); err != nil {
			b.Fatal(err)
		}
	}
}
