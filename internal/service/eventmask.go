package service

import (
	"maps"
	"strings"

	"bide/internal/base/mask"
	"bide/internal/core/workflow"
)

// takeCredentials returns an event's trigger data without the resources that say where an emit
// step put credentials, and those credentials.
func takeCredentials(trigger map[string]any) (map[string]any, []string) {
	event, _ := trigger["event"].(map[string]any)
	resources, _ := event["resources"].([]any)
	var positions []string
	others := []any{}
	for _, resource := range resources {
		text, _ := resource.(string)
		if list, found := strings.CutPrefix(text, workflow.HiddenResource); found {
			positions = append(positions, strings.Split(list, ",")...)
		} else {
			others = append(others, resource)
		}
	}
	if positions == nil {
		return trigger, nil
	}
	event = maps.Clone(event)
	event["resources"] = others
	return map[string]any{"event": event}, mask.At([]any{event["source"], event["detail-type"], event["detail"]}, positions)
}
