// Package client calls Bide's HTTP API, on either runtime.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"bide/internal/entry/api/problem"
)

// Config says which server to call, and what to advise when that fails.
type Config struct {
	// URL has no slash at its end.
	URL, Token string
	// IdempotencyKey, unless empty, is sent with each POST, so that a command can be repeated and create nothing twice.
	IdempotencyKey string
	// IfUnreachable and IfRefused say what to do about a server that does not answer, or does not take the token.
	IfUnreachable, IfRefused string
}

// Client calls one server. A request that the server refuses gives a *problem.Error.
type Client struct {
	Workflows Workflows
	Calendars Calendars
	Runs      Runs
	Jobs      Jobs
	Records   Records
	Events    Events
	Texts     Texts
	Tokens    Tokens

	config Config
	http   *http.Client
}

// New returns a client. It follows no redirect, which would take the token along.
func New(config Config) *Client {
	c := &Client{config: config, http: &http.Client{
		Timeout:       time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	c.Workflows = Workflows{c}
	c.Calendars = Calendars{c}
	c.Runs = Runs{c}
	c.Jobs = Jobs{c}
	c.Records = Records{c}
	c.Events = Events{c}
	c.Texts = Texts{c}
	c.Tokens = Tokens{c}
	return c
}

// IsNotFound says whether the server refused a request because what it names does not exist.
func IsNotFound(err error) bool {
	refusal, is := errors.AsType[*problem.Error](err)
	return is && refusal.Status == http.StatusNotFound
}

// call makes a request, and reads the answer with its numbers digit for digit.
func call[Answer any](ctx context.Context, c *Client, r request) (answer Answer, err error) {
	response, err := c.send(ctx, c.http, r)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNoContent:
		return answer, nil
	case status >= http.StatusMultipleChoices || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json"):
		return answer, c.refusal(response)
	}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	if err := decoder.Decode(&answer); err != nil {
		return answer, fmt.Errorf("the answer from %s cannot be read: %w", c.config.URL, err)
	}
	_, err = io.Copy(io.Discard, response.Body) // so that the connection is used again
	return answer, err
}

func (c *Client) send(ctx context.Context, through *http.Client, r request) (*http.Response, error) {
	built, err := r.build(ctx, c.config.URL)
	if err != nil {
		return nil, err
	}
	built.Header.Set("Authorization", "Bearer "+c.config.Token)
	if r.method == http.MethodPost && c.config.IdempotencyKey != "" {
		built.Header.Set("Idempotency-Key", c.config.IdempotencyKey)
	}
	if r.method == http.MethodPost {
		// Else net/http sends it again when an HTTP/2 server resets its stream, and one command could start several runs.
		built.GetBody = nil
	}
	response, err := through.Do(built)
	if failed, is := errors.AsType[*url.Error](err); is {
		return nil, fmt.Errorf("no answer from %s: %w\n%s", c.config.URL, failed.Err, c.config.IfUnreachable)
	}
	return response, err
}

// refusal explains an answer that is not the one asked for.
func (c *Client) refusal(response *http.Response) error {
	var refusal problem.Error
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return fmt.Errorf("%s refused the token\n%s", c.config.URL, c.config.IfRefused)
	case status >= http.StatusBadRequest && json.NewDecoder(response.Body).Decode(&refusal) == nil && refusal.Detail != "":
		return &refusal
	}
	return fmt.Errorf("%s answered %s, and not as Bide's API does\n%s", c.config.URL, response.Status, c.config.IfUnreachable)
}

func (c *Client) do(ctx context.Context, r request) error {
	_, err := call[json.RawMessage](ctx, c, r)
	return err
}
