package scenario

import (
	"fmt"
	"strings"
	"testing"
)

func TestAMockThatIsMissedWhileARequestToItsHostFitsNoneFailsTheScenario(t *testing.T) {
	const text = `secrets: {KEY: s3cret-value}
workflows:
  - {name: w, steps: [{id: a, http: {url: "https://pay.test/charge?key=${{ secrets.KEY }}", json: {}}}, {id: b, email: {to: a@x.test, subject: s, text: t}}]}
timeline: [{at: 0s, run: {workflow: w}}]
mocks: `
	for mocks, want := range map[string]string{
		`[{url: "https://pay.test/charges", replies: {}}]`: ":5: mocks[0]: wanted a request for https://pay.test/charges, " +
			"got none, while POST https://pay.test/charge?key=*** fitted no mock",
		`[{url: "http://PAY.test:80/charge%", replies: {}}]`:                                        "mocks[0]",
		`[{url: "https://pay.test/charge", method: GET, replies: {}}]`:                              "a request for GET https://pay.test/charge",
		`[{url: "https://pay.test/", step: b, replies: {}}]`:                                        "from step b",
		`[{url: "https://pay.test/charge", replies: {}}, {url: "https://pay.test/x", replies: {}}]`: "",
		`[{url: "https://other.test/", replies: {}}, {step: unused, replies: {}}]`:                  "",
	} {
		if got := mismatchesOf(t, text+mocks); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s gave %q, want %q", mocks, got, want)
		}
	}
}

func TestTheAddressRulesThatNeedNoLookupApply(t *testing.T) {
	const text = `allow_hosts: ["10.1.0.0/16:443"]
workflows: [{name: w, steps: [{id: a, http: {url: "%s"}}]}]
mocks: [{url: "https://moved.test/", replies: {status: 302, headers: {Location: "http://192.168.0.1/"}}}]
timeline: [{at: 0s, run: {workflow: w, input: "%s"}}]
expect: {runs: [{steps: [%s]}]}`
	const fromData, refused, sent = "${{ trigger.body }}", "{error: {code: address_refused}}", "{status: succeeded}"
	for _, c := range []struct{ url, input, want string }{
		{"http://169.254.1.1/", "", refused},
		{"http://[fe80::1]/", "", refused},
		{"https://moved.test/", "", refused},
		{"http://10.0.0.1/", "", sent},
		{"http://localhost:8080/", "", sent},
		{fromData, "http://10.0.0.1/", refused},
		{fromData, "http://[::ffff:127.0.0.1]/", refused},
		{fromData, "http://LocalHost:8080/", refused},
		{fromData, "http://10.1.0.1/", refused},
		{fromData, "https://10.1.0.1/", sent},
		{fromData, "https://crm.internal/", sent},
	} {
		if got := mismatchesOf(t, fmt.Sprintf(text, c.url, c.input, c.want)); got != "" {
			t.Errorf("%s %s: %s", c.url, c.input, got)
		}
	}
}
