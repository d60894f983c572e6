package workflow

import "slices"

// noteFeeds adds a task or a call to the Feeds of each set step, record step and loop whose values can reach it.
func noteFeeds(sender *Step) {
	seen := map[*Step]bool{}
	var follow func(step *Step)
	follow = func(step *Step) {
		if step == nil || seen[step] {
			return
		}
		seen[step] = true
		// A loop's list reaches the steps inside as item.
		if step.Parent != nil && step.Parent.Kind == "loop" {
			step.Parent.feed(sender)
		}
		follow(step.Parent)
		for _, source := range step.sources {
			source = outputSource(source)
			if source.Kind == "set" || source.Kind == "record" {
				source.feed(sender)
				follow(source)
			}
		}
	}
	follow(sender)
}

func (s *Step) feed(sender *Step) {
	if !slices.Contains(s.Feeds, sender.ID) {
		s.Feeds = append(s.Feeds, sender.ID)
	}
}

// outputSource returns the step whose values make up a step's output: for a loop its last step, and else the step itself.
func outputSource(step *Step) *Step {
	if loop, isLoop := step.Action.(*Loop); isLoop && len(loop.Steps) > 0 {
		return outputSource(Last(loop.Steps))
	}
	return step
}
