package trigger

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/admission"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// maxIndexedSources keeps a change of pattern within one commit. A pattern with more is tried on every event.
const maxIndexedSources = 8

// Bus starts runs on EventBridge events.
type Bus struct{ Parts }

// Follow implements Kind. A workflow is found by the sources that its pattern names.
func (Bus) Follow(_ context.Context, b *txn.Batch, change Change) error {
	change.Register(b, func(w *workflow.Workflow) (keys []store.Key) {
		if w.Trigger.Event == nil {
			return nil
		}
		sources, narrow := w.Trigger.Event.Sources()
		sources = slices.Compact(slices.Sorted(slices.Values(sources)))
		if !narrow || len(sources) > maxIndexedSources {
			return []store.Key{{Partition: ledger.AnyEventTriggers, Sort: w.Name}}
		}
		for _, source := range sources {
			keys = append(keys, store.Key{Partition: ledger.EventTriggers(source), Sort: w.Name})
		}
		return keys
	})
	return nil
}

// Describe implements Kind.
func (Bus) Describe(context.Context, *catalog.Definition, *apitypes.Workflow) error { return nil }

// Send admits a run of each enabled workflow whose pattern matches the event, and returns their ids.
// After an error it may be repeated, if the event has an id or the request an idempotency key.
func (bus Bus) Send(ctx context.Context, envelope map[string]any) (runs []string, err error) {
	event, err := bus.complete(envelope)
	if err != nil {
		return nil, err
	}
	err = bus.DB.Update(ctx, func(b *txn.Batch) error {
		receipt, err := bus.DB.FindReceipt(ctx, fmt.Sprintf("bus %q %q", event["source"], event["detail-type"]), envelope)
		if err != nil {
			return err
		}
		if receipt.Repeated {
			runs = append([]string{}, receipt.Made...)
			return nil
		}
		// Each run has a commit of its own, before the receipt's. It is this id that keeps a repeat from making them again.
		if id, _ := envelope["id"].(string); id == "" && receipt.ID() != "" {
			event["id"] = receipt.ID()
		}
		runs, err = bus.admitAll(ctx, event)
		b.AddReceipt(receipt, runs...)
		return err
	})
	return runs, err
}

// complete checks an event, and gives it the id and time that EventBridge would have.
func (bus Bus) complete(envelope map[string]any) (map[string]any, error) {
	for _, key := range []string{"source", "detail-type"} {
		if text, _ := envelope[key].(string); text == "" {
			return nil, refuse.Errorf(refuse.ErrInvalid, `an event needs %q, as text; the least is {"source", "detail-type", "detail"}`, key)
		}
	}
	if _, isObject := envelope["detail"].(map[string]any); !isObject {
		return nil, refuse.Errorf(refuse.ErrInvalid, `an event needs "detail", as a JSON object`)
	}
	if err := refuse.IfTooLarge("the event", envelope); err != nil {
		return nil, err
	}
	event := maps.Clone(envelope)
	now := bus.DB.Now()
	switch id := event["id"].(type) {
	case nil:
		event["id"] = bus.DB.IDs.New(now)
	case string:
	default:
		return nil, refuse.Errorf(refuse.ErrInvalid, `an event's "id" must be text, but is %s`, value.Kind(id))
	}
	if event["time"] == nil {
		event["time"] = now.Format(time.RFC3339)
	}
	return event, nil
}

func (bus Bus) admitAll(ctx context.Context, event map[string]any) ([]string, error) {
	source, _ := event["source"].(string)
	request := requestFor(event)
	runs := []string{}
	// A workflow that has just changed its pattern can be in both sets.
	tried := map[string]bool{}
	try := func(item store.Item) error {
		if tried[item.Sort] {
			return nil
		}
		tried[item.Sort] = true
		d, err := bus.Catalog.Workflows.LookUp(ctx, item.Sort)
		if err != nil || !d.Active() || d.Current.Trigger.Event == nil || !d.Current.Trigger.Event.Matches(event) {
			return err
		}
		request.Definition = d
		admitted, err := bus.Admitter.AdmitNow(ctx, request)
		if admitted.Run != "" {
			runs = append(runs, admitted.Run)
		}
		return refuse.Ignore(err)
	}
	for _, set := range []string{ledger.EventTriggers(source), ledger.AnyEventTriggers} {
		if err := ledger.Each(ctx, bus.DB.Store, store.Range{Partition: set, Limit: txn.PageSize}, try); err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// requestFor reads what an emit step says in an event's resources: the depth of the runs that it starts,
// its key, and where credentials stand. The last two are for Bide alone, so the run does not get them.
func requestFor(event map[string]any) admission.Request {
	request := admission.Request{Source: apitypes.FromEvent, SendersID: true, AuditAs: "bus.send"}
	request.DeliveryID, _ = event["id"].(string)
	request.AuditDetail, _ = event["source"].(string)

	resources, _ := event["resources"].([]any)
	shown := []any{}
	var positions []string
	for _, resource := range resources {
		text, _ := resource.(string)
		if list, found := strings.CutPrefix(text, workflow.HiddenResource); found {
			positions = append(positions, strings.Split(list, ",")...)
			continue
		}
		if key, found := strings.CutPrefix(text, workflow.KeyResource); found {
			request.DeliveryID = cmp.Or(key, request.DeliveryID)
			continue
		}
		if digits, found := strings.CutPrefix(text, workflow.DepthResource); found {
			depth, _ := strconv.Atoi(digits)
			request.Depth = max(request.Depth, depth)
		}
		shown = append(shown, resource)
	}
	if len(shown) < len(resources) {
		event = maps.Clone(event)
		event["resources"] = shown
	}
	if positions != nil {
		request.Credentials = mask.At([]any{event["source"], event["detail-type"], event["detail"]}, positions)
	}
	request.Trigger = map[string]any{"event": event}
	return request
}
