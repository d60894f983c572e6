//go:build linux

package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

const chainFile = "bench/chain.yaml"

// Client calls an installation as its admin.
type Client struct {
	URL, Token string
	Transport  http.RoundTripper
}

// Call sends a body to a path, and unless answer is nil reads the JSON that comes back into it. All but 2xx is an error.
func (c *Client) Call(ctx context.Context, method, path, body string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(path, "/api/") {
		req.Header.Set("Authorization", "Bearer "+c.Token)
	}
	data, err := exchange(c.Transport, req)
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(data, answer)
}

// exchange returns the body of a 2xx answer to req.
func exchange(transport http.RoundTripper, req *http.Request) ([]byte, error) {
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode/100 != 2 {
		return nil, fmt.Errorf("got %s: %.400s", resp.Status, body)
	}
	return body, err
}

// Apply stores a workflow, and returns the path of its webhook, if it has one.
func (c *Client) Apply(ctx context.Context, name, document string) (hook string, err error) {
	var workflow struct {
		WebhookURL string `json:"webhook_url"`
	}
	err = c.Call(ctx, http.MethodPut, "/api/workflows/"+name, document, &workflow)
	return strings.TrimPrefix(workflow.WebhookURL, c.URL), err
}

// ApplyChain stores the chain, and returns its webhook's URL.
func (c *Client) ApplyChain(ctx context.Context) (string, error) {
	document, err := os.ReadFile(chainFile)
	if err != nil {
		return "", err
	}
	hook, err := c.Apply(ctx, "chain", string(document))
	return c.URL + hook, err
}

// Post sends a trigger to a path, and returns its run's id.
func (c *Client) Post(ctx context.Context, path, body string) (string, error) {
	var answer struct{ Run string }
	err := c.Call(ctx, http.MethodPost, path, body, &answer)
	return answer.Run, err
}

// Run is a run as a list shows it.
type Run struct{ ID, Status, Reason string }

// EachRun visits the runs that a query selects, newest first, until visit returns false.
func (c *Client) EachRun(ctx context.Context, query string, pageSize int, visit func(Run) bool) error {
	return c.eachRunAfter(ctx, query, "", pageSize, visit)
}

func (c *Client) eachRunAfter(ctx context.Context, query, after string, pageSize int, visit func(Run) bool) error {
	for {
		var page struct {
			Items []Run
			Next  string
		}
		if err := c.Call(ctx, http.MethodGet, fmt.Sprintf("/api/runs?%s&limit=%d&after=%s", query, pageSize, after), "", &page); err != nil {
			return err
		}
		for _, run := range page.Items {
			if !visit(run) {
				return nil
			}
		}
		after = page.Next
		if after == "" {
			return nil
		}
	}
}

// AwaitNone returns once no run of a workflow has one of the statuses, which have commas between them.
func (c *Client) AwaitNone(ctx context.Context, workflow, statuses string) error {
	return Poll(ctx, "the end of "+statuses+" runs of "+workflow, func() (none bool, err error) {
		none = true
		err = c.EachRun(ctx, "workflow="+workflow+"&status="+statuses, 1, func(Run) bool {
			none = false
			return false
		})
		return none, err
	})
}

// AwaitAll returns once a workflow has that many runs and all have the status. It fails if one has ended otherwise.
func (c *Client) AwaitAll(ctx context.Context, workflow, status string, count int) error {
	// Each look goes on from the first run that was not there yet, so that looking costs the server little.
	found, after := 0, ""
	return Poll(ctx, fmt.Sprintf("%d runs of %s to be %s", count, workflow, status), func() (bool, error) {
		var other Run
		err := c.eachRunAfter(ctx, "workflow="+workflow, after, min(count/50+1, 1000), func(run Run) bool {
			if run.Status != status {
				other = run
				return false
			}
			found++
			after = run.ID
			return true
		})
		switch {
		case err != nil:
			return false, err
		case other.Ended():
			return false, fmt.Errorf("run %s of %s is %s, not %s: %s", other.ID, workflow, other.Status, status, other.Reason)
		case other.ID == "" && found > count:
			return false, fmt.Errorf("%s has %d runs, not %d", workflow, found, count)
		case other.ID == "" && found < count:
			found, after = 0, ""
		}
		return other.ID == "" && found == count, nil
	})
}

// Ended says whether the run is over.
func (r Run) Ended() bool {
	return r.Status == "succeeded" || r.Status == "failed" || r.Status == "timed_out" || r.Status == "cancelled"
}
