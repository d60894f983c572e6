package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// DepthResource begins the entry of an event's resources that gives the depth of the
// runs that the event starts.
const DepthResource = "bide:depth:"

// KeyResource begins the entry that gives the step's idempotency key. EventBridge gives
// each put a new id, so only this shows that two events are attempts of one step.
const KeyResource = "bide:key:"

var emitKeys = syntax.Keys{
	{Name: "source", Type: syntax.Text{}, Required: true, Help: `Who sends it. It may not begin with "aws.".`, Example: "shop.orders"},
	{Name: "detail_type", Type: syntax.Text{}, Required: true, Help: "What kind of event it is.", Example: "Order placed"},
	{Name: "detail", Type: syntax.Values, Default: "{}", Help: "The event's data.", Example: "id: ${{ trigger.body.id }}"},
	{Name: "bus", Type: syntax.Text{}, Help: "A name or ARN. The default is Bide's own bus, which event triggers listen to.", Example: "Bide's own"},
	idempotentKey,
}

var emitStep = &StepKind{
	Key: syntax.Key{Name: "emit", Type: syntax.Mapping{Keys: emitKeys}, Help: "Puts an EventBridge event on a bus. The output has event_id."},
	Card: Card{
		Title: "EventBridge", Purpose: "Put an event on a bus", Family: AWSFamily,
		Icon: boltIcon, Summary: summary.Naming("Emit", "detail_type"),
	},
	compileTask: compileEmit,
	output:      fixedOutput(expression.ObjectShape(shapeKeys{"event_id": expression.TextShape})),
}

// EmitCall is an attempt of an emit step.
type EmitCall struct {
	// Bus is nil for the installation's own.
	Bus                *Target
	Source, DetailType string
	// Detail is a JSON object.
	Detail []byte
	// Resource carries the depth.
	Resource string
	// hidden are the further resources that say where credentials stand.
	hidden []string
	// Key is the event's id where Bide chooses it.
	Key string
	// Idempotent says that it may be sent again when no answer came.
	Idempotent bool

	shown map[string]any
}

// Input implements Call.
func (c *EmitCall) Input() any { return c.shown }

// Envelope returns the event as EventBridge would deliver it, but with an id that
// is the same for every attempt, and with no account or region.
func (c *EmitCall) Envelope(at time.Time) map[string]any {
	var resources []any
	for _, resource := range c.Resources() {
		resources = append(resources, resource)
	}
	return map[string]any{
		"version": "0", "id": c.Key, "time": at.UTC().Format(time.RFC3339), "resources": resources,
		"source": c.Source, "detail-type": c.DetailType, "detail": c.shown["detail"],
	}
}

// emitTask puts one event on a bus.
type emitTask struct {
	bus                *Field[Target]
	source, detailType *Field[string]
	detail             *Piped
	idempotent         bool
}

func (*emitTask) action() {}

func compileEmit(s *scope, n document.Node) Task {
	f := emitKeys.Read(n)
	return &emitTask{
		bus:        s.target(f.Get("bus"), "events"),
		source:     field(s, f.Get("source"), parseEventSource),
		detailType: field(s, f.Get("detail_type"), eventLabel(128)),
		detail:     cmp.Or(s.pipedObject(f.Get("detail")), &Piped{literal: map[string]any{}}),
		idempotent: f.Flag("idempotent"),
	}
}

func eventLabel(limit int) func(string) (string, error) {
	return func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			return "", errors.New("it is empty, which EventBridge refuses")
		}
		return line(limit)(text)
	}
}

func parseEventSource(text string) (string, error) {
	source, err := eventLabel(256)(text)
	if strings.HasPrefix(source, "aws.") {
		err = errors.New(`only AWS's own events may have a source that begins with "aws."; use one such as shop.orders`)
	}
	return source, err
}

// Call implements Task.
func (t *emitTask) Call(s expression.Scope, origin Origin) (Call, error) {
	call := &EmitCall{Resource: DepthResource + strconv.Itoa(origin.Depth), Key: origin.Key, Idempotent: t.idempotent}
	var err error
	if call.Source, err = t.source.Get(s, ""); err != nil {
		return nil, err
	}
	if call.DetailType, err = t.detailType.Get(s, ""); err != nil {
		return nil, err
	}
	bus, err := t.bus.Get(s, Target{})
	if err != nil {
		return nil, err
	}
	detail, err := t.detail.Object(s, "detail")
	if err != nil {
		return nil, err
	}
	if hasHugeNumber(detail) {
		return nil, errors.New("detail holds a number beyond 64 bits, which EventBridge does not take; send it as text")
	}
	call.shown = map[string]any{"source": call.Source, "detail_type": call.DetailType, "detail": detail}
	if t.bus != nil {
		call.Bus = &bus
		call.shown["bus"] = bus.shown
	}
	if call.Detail, err = value.Encode(detail); err != nil {
		return nil, err
	}
	size := len(call.Source) + len(call.DetailType) + len(call.Detail) + len(call.Resource) + len(KeyResource) + len(call.Key)
	return call, within("the event", size, maxAWSMessage-1, "bytes")
}

// hasHugeNumber finds an integer that is written out and fits no int64, or a number past the range of a double.
func hasHugeNumber(v any) bool {
	switch v := v.(type) {
	case json.Number:
		_, err := v.Float64()
		return err != nil || !strings.ContainsAny(string(v), ".e")
	case []any:
		return slices.ContainsFunc(v, hasHugeNumber)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), hasHugeNumber)
	}
	return false
}
