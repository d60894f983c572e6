package gateway

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestTheStageMovesFromThePathToTheBaseURL(t *testing.T) {
	v1 := func(path, fullPath string) string {
		return fmt.Sprintf(`{"httpMethod": "GET", "path": %q, "requestContext": {"domainName": "h", "stage": "live", "path": %q}}`, path, fullPath)
	}
	v2 := func(path, stage string) string {
		return fmt.Sprintf(`{"version": "2.0", "rawPath": %q, "requestContext": {"domainName": "h", "stage": %q, "http": {"method": "GET"}}}`, path, stage)
	}
	for _, test := range []struct{ event, baseURL, path string }{
		{v1("/api/runs", "/live/api/runs"), "https://h/live", "/api/runs"},
		{v1("/", "/live"), "https://h/live", "/"},
		{v1("/", "/live/"), "https://h/live", "/"},
		{v1("/live/x", "/live/x"), "https://h", "/live/x"}, // a custom domain
		{v2("/api/runs", "$default"), "https://h", "/api/runs"},
		{v2("/live/api/runs", "live"), "https://h/live", "/api/runs"},
		{v2("/live", "live"), "https://h/live", "/"},
		{v2("/lively", "live"), "https://h", "/lively"},
		{v2("/", ""), "https://h", "/"},
		{v1("/a%20b", "/live/a%20b"), "https://h/live", "/a b"},
		{v2("/a%20b", "$default"), "https://h", "/a%20b"}, // already decoded
	} {
		var event Event
		if err := json.Unmarshal([]byte(test.event), &event); err != nil {
			t.Fatal(err)
		}
		request, baseURL, err := event.request()
		if err != nil {
			t.Fatal(err)
		}
		if baseURL != test.baseURL || request.URL.Path != test.path {
			t.Errorf("%s gives %s and %s, want %s and %s", test.event, baseURL, request.URL.Path, test.baseURL, test.path)
		}
	}
}
