package workflow

// Gate says whether a step guards the steps after it. A wait, an end and an awaited
// call do, and so does a container that holds one of those that is not optional.
type Gate int

// The kinds of gate, from the weakest up. Their values are stored.
const (
	NoGate Gate = 0
	// CallGate stands for awaited calls alone. A race may be won without them.
	CallGate Gate = 1
	// WaitOrEndGate stands for at least one wait or end.
	WaitOrEndGate Gate = 2
)

// gateOf needs the gates of the steps inside the action to be known already.
func gateOf(action Action) Gate {
	switch action := action.(type) {
	case *Wait, *End:
		return WaitOrEndGate
	case *Child:
		if action.Wait {
			return CallGate
		}
	case Container:
		return strongestGate(action.BranchSteps())
	}
	return NoGate
}

func strongestGate(lists [][]*Step) Gate {
	strongest := NoGate
	for _, steps := range lists {
		for _, step := range steps {
			if !step.Optional {
				strongest = max(strongest, step.Gate)
			}
		}
	}
	return strongest
}
