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
)

// DepthResource begins the entry of an event's resources that gives the depth of the
// runs that the event starts.
const DepthResource = "bide:depth:"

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

func compileEmit(s *scope, n document.Node) Action {
	f := n.Fields("source", "detail_type", "detail", "bus", "idempotent")
	return &emitTask{
		bus:        s.target(f.Get("bus"), "events"),
		source:     field(s, f.Require("source"), parseEventSource),
		detailType: field(s, f.Require("detail_type"), eventLabel(128)),
		detail:     cmp.Or(s.pipedObject(f.Get("detail"), false), &Piped{literal: map[string]any{}}),
		idempotent: f.Get("idempotent").Bool(false),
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
	var errs [2]error
	call.Source, errs[0] = t.source.Get(s, "")
	call.DetailType, errs[1] = t.detailType.Get(s, "")
	bus, busErr := t.bus.Get(s, Target{})
	detail, err := t.detail.Object(s, "detail")
	if err := cmp.Or(errs[0], errs[1], busErr, err); err != nil {
		return nil, err
	}
	if hasHugeNumber(detail) {
		return nil, errors.New("detail holds a number beyond 64 bits, which EventBridge does not take; send it as text")
	}
	call.shown = map[string]any{"source": call.Source, "detail_type": call.DetailType, "detail": detail}
	if t.bus != nil {
		call.Bus, call.shown["bus"] = &bus, bus.shown
	}
	if call.Detail, err = value.Encode(detail); err != nil {
		return nil, err
	}
	size := len(call.Source) + len(call.DetailType) + len(call.Detail) + len(call.Resource)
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
