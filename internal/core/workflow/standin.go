package workflow

import (
	"time"

	"bide/internal/base/document"
)

// StandIn returns what can still be read of a stored document that does not compile, with the cause as its Flaw.
//
// Its zone, trigger and settings are each the document's own if they compile, and else the defaults.
// Its steps may lack any part: they serve to name and to cancel those of a run, and must never be run.
func StandIn(name, source, flaw string) *Workflow {
	c := newCompiler(source)
	w := c.workflow
	w.Name = name
	w.Flaw = flaw
	w.Zone = partOf(source, "timezone", func(n document.Node) *time.Location { return n.Zone(time.UTC) })
	w.Description = partOf(source, "description", optionalText)
	w.Trigger = partOf(source, "trigger", c.trigger)
	w.Settings = partOf(source, "settings", c.settings)

	root, _ := document.Stored(name, source).Parse(MaxDocumentSize)
	w.Steps = c.steps(root.At("steps"), &scope{compiler: c, visible: names{}})
	for _, step := range w.ByID {
		// Whatever reads a loop counts on its last step.
		if loop, isLoop := step.Action.(*Loop); isLoop && len(loop.Steps) == 0 {
			step.Action = nil
		}
	}
	w.Uses.Calendars = c.calendars.sorted()
	return w
}

// partOf compiles what is under one key of a document. If that has an error, it compiles the key's absence.
func partOf[T any](source, key string, compile func(document.Node) T) T {
	root, ok := document.Stored("", source).Parse(MaxDocumentSize)
	if ok {
		part := compile(root.At(key))
		if !root.Failed() {
			return part
		}
	}
	return compile(document.Node{})
}
