package service

import (
	"cmp"
	"context"

	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
)

// dedupeKey returns "" if the delivery has no key.
func dedupeKey(w *workflow.Workflow, a admission, scope *triggerScope) (string, *engine.Fault) {
	ownTrigger := a.source.Triggered() || a.source == ledger.FromManual && w.Trigger.Kind() == "manual"
	if w.Dedupe == nil || !ownTrigger {
		return a.deliveryID, nil
	}
	key, err := keyText(w.Dedupe, scope)
	if key == "" {
		key = fallbackKey(a.source, a.deliveryID)
	}
	return key, admissionFault("dedupe", err, scope.run)
}

// fallbackKey is a delivery's own key, for when `dedupe` gives none. A key that a sender chose is kept
// apart from the values of `dedupe`, or the delivery with the key 7 would be dropped as a duplicate of order 7.
func fallbackKey(source ledger.Source, deliveryID string) string {
	if deliveryID == "" || source != ledger.FromWebhook && source != ledger.FromEvent {
		return deliveryID
	}
	return "\x00" + deliveryID
}

// earlierRun returns the run that a delivery with that key has started, or "".
func (s *Service) earlierRun(ctx context.Context, workflow, key string) (string, error) {
	earlier, _, err := ledger.Get[ledger.Dedupe](ctx, s.store, ledger.DedupeKey(workflow, key))
	if err != nil || !earlier.Until.After(s.now()) {
		return "", err
	}
	return earlier.Run, nil
}

// sharedKey is that of all runs under a control without a key.
const sharedKey = "all"

// flowKeys evaluates the keys of the workflow's flow control.
func flowKeys(flow workflow.Flow, scope *triggerScope) (keys ledger.Flow, fault *engine.Fault) {
	digest := func(control string, key *expression.Expression) string {
		if key == nil {
			return sharedKey
		}
		text, err := keyText(key, scope)
		if fault = cmp.Or(fault, admissionFault(control, err, scope.run)); text == "" {
			return ""
		}
		return ledger.Digest(text)
	}
	if flow.Debounce != nil {
		keys.Debounce = digest("debounce", flow.Debounce.Key)
	}
	if flow.Concurrency != nil {
		keys.Concurrency = digest("concurrency", flow.Concurrency.Key)
	}
	if flow.Throttle != nil {
		keys.Throttle = digest("throttle", flow.Throttle.Key)
	}
	return keys, fault
}

// keyText evaluates a key. Null gives "", which is no key.
func keyText(key *expression.Expression, scope *triggerScope) (string, error) {
	v, err := key.Value(scope)
	if err != nil || v == nil {
		return "", err
	}
	switch v.(type) {
	case []any, map[string]any:
		return value.Identity(v)
	}
	return value.Text(v)
}
