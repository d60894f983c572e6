package workflow

import "slices"

// noteFeeds adds a task or a call to the Feeds of each set step whose values can reach it.
func noteFeeds(sender *Step) {
	seen := map[*Step]bool{}
	var follow func(step *Step)
	follow = func(step *Step) {
		if step == nil || seen[step] {
			return
		}
		seen[step] = true
		// A loop's list reaches the steps inside as item.
		follow(step.Parent)
		for _, source := range step.sources {
			for source.Kind == "loop" && source.Action != nil && len(source.Action.(*Loop).Steps) > 0 {
				source = Last(source.Action.(*Loop).Steps)
			}
			if source.Kind != "set" {
				continue
			}
			if !slices.Contains(source.Feeds, sender.ID) {
				source.Feeds = append(source.Feeds, sender.ID)
			}
			follow(source)
		}
	}
	follow(sender)
}
