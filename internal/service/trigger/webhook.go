package trigger

import (
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/signature"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/service/admission"
	"bide/internal/service/caller"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// Webhooks starts runs on requests to their workflows' URLs.
type Webhooks struct {
	Parts
	// PublicURL may be empty, as in caller.BaseURL.
	PublicURL string
}

// Follow implements Kind. A webhook is found by its workflow's name, so it stores nothing.
func (Webhooks) Follow(context.Context, *txn.Batch, Change) error { return nil }

// Describe implements Kind.
func (ws Webhooks) Describe(ctx context.Context, d *catalog.Definition, shown *apitypes.Workflow) error {
	hook := d.Current.Trigger.Webhook
	if hook == nil {
		return nil
	}
	shown.BareWebhookURL = caller.BaseURL(ctx, ws.PublicURL) + "/hooks/" + d.Name
	shown.WebhookURL = shown.BareWebhookURL
	if hook.Auth == workflow.AuthToken {
		shown.WebhookURL += "/" + d.Token
	}
	return nil
}

// Find returns a workflow's webhook.
func (ws Webhooks) Find(ctx context.Context, name string) (Hook, error) {
	d, err := ws.Catalog.Workflows.LookUp(ctx, name)
	switch {
	case err != nil:
		return Hook{}, err
	case d.Exists() && d.Current.Flaw != "":
		// The stored document does not compile, which the sender cannot mend. A plain error, unlike a refusal,
		// becomes a 5xx without its text, so the sender tries again and learns nothing of the document.
		return Hook{}, errors.New(d.Current.Flaw)
	case !d.Exists() || d.Current.Trigger.Webhook == nil:
		return Hook{}, refuse.Errorf(refuse.ErrNotFound, "there is no workflow %.80q with a webhook trigger", name)
	}
	return Hook{parts: ws.Parts, definition: d, webhook: d.Current.Trigger.Webhook}, nil
}

// Hook is a workflow's webhook, as it is at the time of one request.
type Hook struct {
	parts      Parts
	definition *catalog.Definition
	webhook    *workflow.Webhook
}

// Authenticate checks that one of the tokens, from the URL or a bearer header, is the webhook's. It needs no body.
func (h Hook) Authenticate(tokens ...string) error {
	if h.webhook.Auth != workflow.AuthToken {
		return nil
	}
	for _, token := range tokens {
		if subtle.ConstantTimeCompare([]byte(token), []byte(h.definition.Token)) == 1 {
			return nil
		}
	}
	return refuse.Errorf(refuse.ErrUnauthorized, "the webhook's token is missing or wrong; use the workflow's webhook_url, or send its token as a bearer token")
}

// Verify checks the signature, if the webhook is signed, over the bytes as they were sent.
func (h Hook) Verify(ctx context.Context, header http.Header, sent []byte) error {
	if h.webhook.Auth != workflow.AuthSignature {
		return nil
	}
	installed, err := h.parts.Catalog.Installation.Snapshot(ctx)
	if err != nil {
		return err
	}
	if err := signature.Verify(h.webhook.Scheme, installed.Secrets[h.webhook.Secret], header, sent, h.parts.DB.Now()); err != nil {
		return refuse.Errorf(refuse.ErrUnauthorized, "%v", err)
	}
	return nil
}

// Handshake returns the answer to a verified request that only tests the URL, and starts no run.
func (h Hook) Handshake(body any) (challenge string, ok bool) {
	return signature.Handshake(h.webhook.Scheme, body)
}

// Sync says whether the caller is to wait for the run's answer, with Answers.Await.
func (h Hook) Sync() bool { return h.webhook.Sync }

// Deliver admits an authenticated request. Once it has returned, the run is durable.
func (h Hook) Deliver(ctx context.Context, r apitypes.Request) (apitypes.Admitted, error) {
	if err := h.definition.CheckEnabled(); err != nil {
		return apitypes.Admitted{}, err
	}
	request := admission.Request{
		Definition: h.definition,
		Source:     apitypes.FromWebhook,
		Trigger:    map[string]any{"body": r.Body, "headers": r.HeaderValue(), "query": r.QueryValue()},
		DeliveryID: r.Header.Get("Idempotency-Key"),
		SendersID:  true,
	}
	if h.webhook.Auth == workflow.AuthSignature {
		request.DeliveryID = signature.DeliveryID(h.webhook.Scheme, r.Header, r.Body)
	}
	if h.Sync() {
		request.AnswerBy = h.answerBy(ctx)
	}
	return h.parts.Admitter.AdmitNow(ctx, request)
}

// answerMargin leaves time to send an answer.
const answerMargin = 2 * time.Second

func (h Hook) answerBy(ctx context.Context) time.Time {
	by := h.parts.DB.Now().Add(h.definition.Current.Settings.MaxRuntime + answerMargin)
	if deadline, bounded := ctx.Deadline(); bounded {
		return times.Earliest(by, deadline.Add(-answerMargin).UTC())
	}
	return by
}
