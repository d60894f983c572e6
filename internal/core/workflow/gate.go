package workflow

// Gate says whether a step guards the steps after it. A wait, an end and an awaited
// call do, and so does a container that holds one of those that is not optional.
type Gate int

// The kinds of gate, from the weakest up.
const (
	NoGate Gate = iota
	// CallGate stands for awaited calls alone. A race may be won without them.
	CallGate
	// WaitOrEndGate stands for at least one wait or end.
	WaitOrEndGate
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
		return strongestGate(action.Lanes())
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
