package service

import (
	"context"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// Workflow is a stored workflow as the API shows it.
type Workflow struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Version     int    `json:"version"`
	Enabled     bool   `json:"enabled"`
	Paused      bool   `json:"paused"`
	Trigger     string `json:"trigger"`
	Timezone    string `json:"timezone"`
	// Problem, unless empty, says why the document does not compile. Until it is replaced, the workflow starts no run.
	Problem string `json:"problem,omitempty"`
	// DelayedStartStatus is none, active or inactive. DelayedStartUntil is the end of an active window or closure.
	DelayedStartStatus string    `json:"delayed_start_status"`
	DelayedStartUntil  time.Time `json:"delayed_start_until,omitzero"`
	NextTick           time.Time `json:"next_tick,omitzero"`
	// WebhookURL holds the webhook's token, which WithoutToken takes out.
	WebhookURL string `json:"webhook_url,omitempty"`
	Document   string `json:"document,omitempty"`

	// Compiled is the current version, or with a Problem its stand-in.
	Compiled *workflow.Workflow `json:"-"`
	bareURL  string
}

// WithoutToken returns the workflow as one who is no admin may see it.
func (w Workflow) WithoutToken() Workflow {
	w.WebhookURL = w.bareURL
	return w
}

func (s *Service) show(ctx context.Context, d *definition) (Workflow, error) {
	w := Workflow{
		Name: d.name, Description: d.current.Description, Version: d.Version, Enabled: !d.Disabled, Paused: d.Paused,
		Trigger: d.current.Trigger.Kind(), Timezone: d.current.Zone.String(),
		DelayedStartStatus: "none", Document: d.current.Source, Compiled: d.current, Problem: d.current.Flaw,
	}
	if delay := d.current.Settings.DelayedStart; delay != nil {
		closed, err := s.closure(ctx, delay, s.now())
		if err != nil {
			return w, err
		}
		if w.DelayedStartStatus = "active"; closed.until.IsZero() {
			w.DelayedStartStatus = "inactive"
		} else if delay.Always == 0 && closed.trouble == "" {
			w.DelayedStartUntil = closed.until
		}
	}
	if hook := d.current.Trigger.Webhook; hook != nil {
		w.bareURL = s.BaseURL(ctx) + "/hooks/" + d.name
		if w.WebhookURL = w.bareURL; hook.Auth == workflow.AuthToken {
			w.WebhookURL += "/" + d.Token
		}
	}
	var err error
	w.NextTick, err = s.nextTick(ctx, d)
	return w, err
}

// Workflow returns a workflow at its current version.
func (s *Service) Workflow(ctx context.Context, name string) (Workflow, error) {
	d, err := s.existing(ctx, name)
	if err != nil {
		return Workflow{}, err
	}
	return s.show(ctx, d)
}

// Workflows lists workflows by name, without their documents.
func (s *Service) Workflows(ctx context.Context, after string, limit int) (List[Workflow], error) {
	list := List[Workflow]{Items: []Workflow{}}
	names, next, err := s.names(ctx, ledger.Directory, after, limit)
	if err != nil {
		return list, err
	}
	for _, name := range names {
		d, err := s.lookUp(ctx, name.Sort)
		if err != nil {
			return list, err
		}
		if d.Exists() {
			w, err := s.show(ctx, d)
			if err != nil {
				return list, err
			}
			w.Document = ""
			list.Items = append(list.Items, w)
		}
	}
	list.Next = next
	return list, nil
}
