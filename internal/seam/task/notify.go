package task

import (
	"context"
	"net/http"
	netmail "net/mail"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Notify sends one message to one recipient, and returns nil if it arrived. A duplicate is better
// than a loss, so a message that went unanswered is a transient failure. So is one that failed for
// a setting, since the operator may mend that before the next attempt.
func (e *Executor) Notify(ctx context.Context, n workflow.Notification) *engine.Failure {
	var failure *engine.Failure
	switch n.Channel {
	case "email":
		failure = e.notifyByMail(ctx, n)
	case "slack":
		failure = e.deliver(ctx, n, map[string]any{"text": slackText(n)})
	case "webhook":
		failure = e.deliver(ctx, n, webhookBody(n))
	case "sns":
		failure = e.notifyBySNS(ctx, n)
	default:
		return &engine.Failure{Code: "invalid_request", Message: "has the unknown channel " + n.Channel}
	}
	if failure != nil && (failure.Code == codeNotSetUp || failure.Code == codeTargetRefused) {
		failure.Transient = true
	}
	return failure
}

// notifyByMail writes to each address alone, so that one that is refused silences no other.
func (e *Executor) notifyByMail(ctx context.Context, n workflow.Notification) *engine.Failure {
	addresses, err := workflow.ParseAddresses(n.Address)
	if err != nil {
		return badAddress(err)
	}
	var worst *engine.Failure
	for _, to := range addresses {
		call := &workflow.EmailCall{To: []*netmail.Address{to}, Subject: headline(n), Text: plainText(n), Key: n.ID, Idempotent: true}
		failure := e.performEmail(ctx, call).Failure
		if failure == nil {
			continue
		}
		// SES finds a bad mailbox only later. What it refuses at once is an unverified address or a missing permission.
		failure.Transient = failure.Transient || failure.Code == codeAWS
		if worst == nil || failure.Transient {
			worst = failure
		}
	}
	return worst
}

func (e *Executor) deliver(ctx context.Context, n workflow.Notification, message map[string]any) *engine.Failure {
	call, err := workflow.Delivery(n.Address, n.ID, message)
	if err != nil {
		return failureOf(ctx, errInvalidRequest, mayRepeat)
	}
	// The address may read only secrets and vars.
	call.Trusted, call.Idempotent = true, true
	failure := e.performHTTP(ctx, call).Failure
	if failure != nil && failure.Status >= http.StatusOK && failure.Status < http.StatusMultipleChoices {
		return nil // It arrived, and only the reply could not be read.
	}
	return failure
}

func (e *Executor) notifyBySNS(ctx context.Context, n workflow.Notification) *engine.Failure {
	topic, err := workflow.ParseTarget("sns", n.Address)
	if err != nil {
		return badAddress(err)
	}
	topic.Trusted = true
	call := &workflow.SNSCall{Subject: headline(n), Message: workflow.Message{Target: topic, Body: plainText(n), Idempotent: true}}
	if topic.IsFIFO() {
		call.Group, call.Dedupe = n.Workflow, n.ID
	}
	return e.performSNS(ctx, call).Failure
}

// badAddress is a fault of the set-up. Validation has checked the addresses that are written out, so this one is from a secret or a var.
func badAddress(err error) *engine.Failure {
	return notSetUp("has a wrong address: " + err.Error())
}
