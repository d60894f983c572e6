package admission

import (
	"bide/internal/apitypes"
	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/ledger"
)

// sharedKey is that of all runs under a control without a key.
const sharedKey = "all"

// dedupeKey returns "" if the delivery has no key.
func (c *candidate) dedupeKey() string {
	r := c.request
	ownTrigger := r.Source.Triggered() || r.Source == apitypes.FromManual && c.version.Trigger.Kind() == "manual"
	if c.version.Dedupe == nil || !ownTrigger {
		return r.DeliveryID
	}
	if key := c.keyText("dedupe", c.version.Dedupe); key != "" {
		return key
	}
	// An id that a sender chose is kept apart from the values of `dedupe`, or the delivery
	// with the id 7 would be dropped as a duplicate of order 7.
	if r.SendersID && r.DeliveryID != "" {
		return "\x00" + r.DeliveryID
	}
	return r.DeliveryID
}

// chooseQueues evaluates the keys of the workflow's flow control.
func (c *candidate) chooseQueues() {
	if c.fault != nil {
		return
	}
	flow, keys := c.version.Settings.Flow, &c.run.Flow
	// A rerun or restart is not debounced, or its old data could cancel a newer trigger.
	// Nor is an awaited child, or a newer trigger could cancel what its parent waits for.
	if flow.Debounce != nil && !c.request.Source.Repeats() && c.request.Caller == nil {
		keys.Debounce = c.flowKey("debounce", flow.Debounce.Key)
	}
	if flow.Concurrency != nil {
		keys.Concurrency = c.flowKey("concurrency", flow.Concurrency.Key)
	}
	if flow.Throttle != nil {
		keys.Throttle = c.flowKey("throttle", flow.Throttle.Key)
	}
}

// flowKey returns "" if the control does not apply to the run.
func (c *candidate) flowKey(control string, key *expression.Expression) string {
	if key == nil {
		return sharedKey
	}
	text := c.keyText(control, key)
	if text == "" {
		return ""
	}
	return ledger.Digest(text)
}

// keyText evaluates the key of a control. Null gives "", which is no key, and so does an error, which also fails the run.
func (c *candidate) keyText(control string, key *expression.Expression) string {
	text, err := evaluateKey(key, c.scope)
	if err != nil {
		c.failOn(control, err)
		return ""
	}
	return text
}

func evaluateKey(key *expression.Expression, scope expression.Scope) (string, error) {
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
