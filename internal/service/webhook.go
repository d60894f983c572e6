package service

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"bide/internal/base/signature"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// Hook is a workflow's webhook, as it is at the time of one request.
type Hook struct {
	service    *Service
	definition *definition
}

// Request is what a webhook or a callback was sent.
type Request struct {
	// Body is a JSON value.
	Body   any
	Header http.Header
	Query  url.Values
}

// Hook finds a workflow's webhook.
func (s *Service) Hook(ctx context.Context, name string) (Hook, error) {
	d, err := s.lookUp(ctx, name)
	if err == nil && d.Exists() && d.current.Flaw != "" {
		// This is not the sender's to mend, who is to try again and is told nothing of the document.
		return Hook{}, errors.New(d.current.Flaw)
	}
	if err == nil && (!d.Exists() || d.current.Trigger.Webhook == nil) {
		err = errorf(ErrNotFound, "there is no workflow %.80q with a webhook trigger", name)
	}
	return Hook{s, d}, err
}

// Authenticate checks that one of the tokens, from the URL or a bearer header, is the webhook's. It needs no body.
func (h Hook) Authenticate(tokens ...string) error {
	if h.definition.current.Trigger.Webhook.Auth != workflow.AuthToken {
		return nil
	}
	for _, token := range tokens {
		if subtle.ConstantTimeCompare([]byte(token), []byte(h.definition.Token)) == 1 {
			return nil
		}
	}
	return errorf(ErrUnauthorized, "the webhook's token is missing or wrong; use the workflow's webhook_url, or send its token as a bearer token")
}

// Verify checks the signature, if the webhook is signed, over the bytes as they were sent.
func (h Hook) Verify(ctx context.Context, header http.Header, sent []byte) error {
	hook := h.definition.current.Trigger.Webhook
	if hook.Auth != workflow.AuthSignature {
		return nil
	}
	installed, err := h.service.installed(ctx)
	if err != nil {
		return err
	}
	if err := signature.Verify(hook.Scheme, installed.secrets[hook.Secret], header, sent, h.service.now()); err != nil {
		return errorf(ErrUnauthorized, "%v", err)
	}
	return nil
}

// Handshake returns the answer to a verified request that only tests the URL, and starts no run.
func (h Hook) Handshake(body any) (challenge string, ok bool) {
	return signature.Handshake(h.definition.current.Trigger.Webhook.Scheme, body)
}

// Sync says whether the caller is to wait for the run's answer, with Await.
func (h Hook) Sync() bool { return h.definition.current.Trigger.Sync() }

// Deliver admits an authenticated request. Once it has returned, the run is durable.
func (h Hook) Deliver(ctx context.Context, r Request) (Admitted, error) {
	if err := h.definition.checkEnabled(); err != nil {
		return Admitted{}, err
	}
	headers := make(map[string]any, len(r.Header))
	for name, values := range r.Header {
		headers[strings.ToLower(name)] = strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
	}
	a := admission{
		definition: h.definition, source: ledger.FromWebhook,
		trigger:    map[string]any{"body": r.Body, "headers": headers, "query": queryValue(r.Query)},
		deliveryID: r.Header.Get("Idempotency-Key"),
	}
	if hook := h.definition.current.Trigger.Webhook; hook.Auth == workflow.AuthSignature {
		a.deliveryID = signature.DeliveryID(hook.Scheme, r.Header, r.Body)
	}
	if h.Sync() {
		a.answerBy = h.service.now().Add(h.definition.current.Settings.MaxRuntime + answerMargin)
		if deadline, bounded := ctx.Deadline(); bounded && deadline.Add(-answerMargin).Before(a.answerBy) {
			a.answerBy = deadline.Add(-answerMargin).UTC()
		}
	}
	return h.service.admitNow(ctx, a, nil)
}

// queryValue gives a repeated name a list, as a form does.
func queryValue(query url.Values) map[string]any {
	object := make(map[string]any, len(query))
	for name, values := range query {
		list := make([]any, len(values))
		for i, text := range values {
			list[i] = strings.ToValidUTF8(text, "\uFFFD")
		}
		name = strings.ToValidUTF8(name, "\uFFFD")
		if object[name] = list; len(list) == 1 {
			object[name] = list[0]
		}
	}
	return object
}
