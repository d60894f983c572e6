package workflow

import (
	"errors"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/pattern"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var eventKeys = syntax.Keys{
	{
		Name: "pattern", Type: syntax.Object{}, Required: true,
		Help:  "The event's shape, with a list in place of each value: {source: [shop]}.",
		Label: "EventBridge pattern", Example: "source: [shop.orders]",
	},
}

var eventTrigger = &TriggerKind{
	Key: syntax.Key{
		Name: "event", Type: syntax.Mapping{Keys: eventKeys},
		Help:    "An EventBridge event that matches a pattern. trigger has event.",
		Starter: "pattern:\n  source: [shop.orders]",
	},
	Card:    Card{Title: "Event", Purpose: "On an event", Family: TriggerFamily, Icon: boltIcon, Summary: summarizeEvent},
	data:    []triggerField{{"event", expression.MapShape(nil)}},
	compile: compileEvent,
	is:      func(t Trigger) bool { return t.Event != nil },
}

func summarizeEvent(n document.Node) string {
	for _, key := range []string{"detail-type", "source"} {
		if values := n.At("pattern", key); values.At("0").Written() != "" {
			return "On " + summary.Brief(values)
		}
	}
	return "On an event that matches"
}

func compileEvent(_ *compiler, n document.Node) Trigger {
	return Trigger{Event: eventPattern(eventKeys.Read(n).Get("pattern"))}
}

// eventPattern never returns nil, so that a faulty pattern still makes an event trigger.
func eventPattern(n document.Node) *pattern.Pattern {
	if !n.Present() {
		return &pattern.Pattern{}
	}
	compiled, err := pattern.Compile(n.JSON())
	if err == nil {
		return compiled
	}
	message := err.Error()
	if placed, ok := errors.AsType[*pattern.Error](err); ok {
		n = deepestAt(n, placed.Path)
		message = placed.Message
	}
	n.Errorf("%s: %s", n.Name, message)
	return &pattern.Pattern{}
}

// deepestAt follows a path for as far as it is written.
func deepestAt(n document.Node, path []string) document.Node {
	for _, key := range path {
		inner := n.Field(key)
		if index, err := strconv.Atoi(key); err == nil && n.IsList() && index < len(n.List()) {
			inner = n.List()[index]
		}
		if !inner.Present() {
			break
		}
		n = inner
	}
	return n
}
