package outline

import (
	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// Kind is a kind of step or trigger, as the canvas shows it.
type Kind struct {
	workflow.Card
	// Key is the kind's key in the document, and empty for a step that has none.
	Key string
	// BranchList leads from a step to its list of cases or branches, if it can have several.
	BranchList document.Path
}

var (
	// Kinds lists the kinds of step.
	Kinds = stepKinds()

	// triggers lists the kinds of trigger, with the default last.
	triggers = triggerKinds()

	unknown = Kind{Card: workflow.Card{
		Title: "Step", Icon: "M9 9a3 3 0 1 1 4 3c-1 .5-1 1-1 2M12 18v.1", Summary: summary.Saying("Of no known kind"),
	}}
)

func stepKinds() []Kind {
	var kinds []Kind
	for _, declared := range workflow.StepKinds {
		kinds = append(kinds, Kind{Card: declared.Card, Key: declared.Key.Name, BranchList: branchList(declared.Key)})
	}
	return kinds
}

func triggerKinds() []Kind {
	var kinds []Kind
	for _, declared := range workflow.TriggerKinds {
		kinds = append(kinds, Kind{Card: declared.Card, Key: declared.Key.Name})
	}
	return kinds
}

// branchList returns the path, from the key's own name on, of a list whose items hold steps. It is nil if there is none.
func branchList(key syntax.Key) document.Path {
	if list, isList := key.Type.(syntax.List); isList && syntax.HoldsSteps(list) {
		return document.Path{key.Name}
	}
	for _, inner := range key.Keys() {
		if path := branchList(inner); path != nil {
			return document.Path{key.Name}.To(path...)
		}
	}
	return nil
}

// kindIn returns the first of the kinds whose key is written.
func kindIn(n document.Node, kinds []Kind, fallback Kind) Kind {
	for _, kind := range kinds {
		if n.At(kind.Key).Present() {
			return kind
		}
	}
	return fallback
}
