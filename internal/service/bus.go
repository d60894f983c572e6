package service

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// Bus admits a run of each enabled workflow whose pattern matches an EventBridge
// event, and returns their ids. After an error it may be repeated, if the event has an id or the request an idempotency key.
func (s *Service) Bus(ctx context.Context, envelope map[string]any) (runs []string, err error) {
	event, err := s.completeEnvelope(envelope)
	if err != nil {
		return nil, err
	}
	err = s.update(ctx, func(b *batch) error {
		receipt, err := s.findReceipt(ctx, fmt.Sprintf("bus %q %q", event["source"], event["detail-type"]), envelope)
		if err != nil {
			return err
		}
		if receipt.repeated {
			runs = append([]string{}, receipt.Made...)
			return nil
		}
		// Each run has a commit of its own, before the receipt's. It is this id that keeps a repeat from making them again.
		if id, _ := envelope["id"].(string); id == "" && receipt.keyed() {
			event["id"] = ledger.Digest(receipt.key.Partition + receipt.Request)
		}
		runs, err = s.triggerOnEvent(ctx, event)
		b.addReceipt(receipt, runs...)
		return err
	})
	return runs, err
}

func (s *Service) triggerOnEvent(ctx context.Context, event map[string]any) ([]string, error) {
	source, _ := event["source"].(string)
	id, _ := event["id"].(string)
	runs, tried := []string{}, map[string]bool{}
	for _, partition := range []string{ledger.EventTriggers(source), ledger.AnyEventTriggers} {
		err := ledger.Each(ctx, s.store, store.Range{Partition: partition, Limit: pageSize}, func(item store.Item) error {
			if tried[item.Sort] {
				return nil // it has just changed its pattern
			}
			tried[item.Sort] = true
			d, err := s.lookUp(ctx, item.Sort)
			if err != nil || !d.Exists() || d.Disabled || d.current.Trigger.Event == nil || !d.current.Trigger.Event.Matches(event) {
				return err
			}
			admitted, err := s.admitNow(ctx, admission{
				definition: d, source: ledger.FromEvent, trigger: map[string]any{"event": event}, deliveryID: id, depth: depthOf(event),
			}, func(b *batch, admitted Admitted) { s.audit(ctx, b, "bus.send", admitted.Run, source) })
			if admitted.Run != "" {
				runs = append(runs, admitted.Run)
			}
			return ignoreCallers(err)
		})
		if err != nil {
			return nil, err
		}
	}
	return runs, nil
}

// completeEnvelope checks an event, and gives it the id and time that EventBridge would have.
func (s *Service) completeEnvelope(envelope map[string]any) (map[string]any, error) {
	for _, key := range []string{"source", "detail-type"} {
		if text, _ := envelope[key].(string); text == "" {
			return nil, errorf(ErrInvalid, "an event needs %q, as text; the least is {\"source\", \"detail-type\", \"detail\"}", key)
		}
	}
	if _, isObject := envelope["detail"].(map[string]any); !isObject {
		return nil, errorf(ErrInvalid, `an event needs "detail", as a JSON object`)
	}
	if err := checkValue("the event", envelope); err != nil {
		return nil, err
	}
	event, now := maps.Clone(envelope), s.now()
	switch id := event["id"].(type) {
	case nil:
		event["id"] = s.chance.id(now)
	case string:
	default:
		return nil, errorf(ErrInvalid, `an event's "id" must be text, but is %s`, value.Kind(id))
	}
	if event["time"] == nil {
		event["time"] = now.Format(time.RFC3339)
	}
	return event, nil
}

func depthOf(event map[string]any) (depth int) {
	resources, _ := event["resources"].([]any)
	for _, resource := range resources {
		text, _ := resource.(string)
		if digits, found := strings.CutPrefix(text, workflow.DepthResource); found {
			number, _ := strconv.Atoi(digits)
			depth = max(depth, number)
		}
	}
	return depth
}
