package workflow

import "slices"

// RunOutput stands in a step's Feeds for the run's output, which a parent may put into a request. No step has it as its id.
const RunOutput = "(output)"

// noteFeeds adds a task or a call to the Feeds of each set step, record step and loop whose values can reach it.
func noteFeeds(sender *Step) { feeding{sink: sender.ID, seen: map[*Step]bool{}}.follow(sender) }

// noteOutputFeeds does the same for the output of a run of these steps.
func noteOutputFeeds(steps []*Step) {
	if len(steps) > 0 {
		feeding{sink: RunOutput, seen: map[*Step]bool{}}.read(Last(steps))
	}
}

// feeding follows values back from where they leave the run.
type feeding struct {
	sink string
	seen map[*Step]bool
}

// follow notes all that can reach the step.
func (f feeding) follow(step *Step) {
	if step == nil || f.seen[step] {
		return
	}
	f.seen[step] = true
	// A loop's list reaches the steps inside as item.
	if step.Parent != nil && step.Parent.Kind == "loop" {
		step.Parent.feed(f.sink)
	}
	f.follow(step.Parent)
	for _, source := range step.sources {
		f.read(source)
	}
}

// read notes all that can make up the step's output.
func (f feeding) read(step *Step) {
	source := outputSource(step)
	if source.Kind == "set" || source.Kind == "record" {
		source.feed(f.sink)
		f.follow(source)
	}
}

func (s *Step) feed(sink string) {
	if !slices.Contains(s.Feeds, sink) {
		s.Feeds = append(s.Feeds, sink)
	}
}

// outputSource returns the step whose values make up a step's output: for a loop its last step, and else the step itself.
func outputSource(step *Step) *Step {
	if loop, isLoop := step.Action.(*Loop); isLoop && len(loop.Steps) > 0 {
		return outputSource(Last(loop.Steps))
	}
	return step
}
