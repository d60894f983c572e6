package task

import (
	"fmt"
	"strings"
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/workflow"
)

// happenings words each occasion for one run and for a digest.
var happenings = map[workflow.Occasion]struct{ one, many string }{
	workflow.OnFailure:  {"failed", "%d more runs failed"},
	workflow.OnSuccess:  {"succeeded", "%d runs succeeded"},
	workflow.OnRetrying: {"has a step that keeps failing", "%d more steps keep failing"},
}

// headline is also the subject. It holds no data, and with the longest name still suits SNS.
func headline(n workflow.Notification) string {
	if n.Count > 1 {
		return "Workflow " + n.Workflow + ": " + fmt.Sprintf(happenings[n.On].many, n.Count)
	}
	return "Workflow " + n.Workflow + " " + happenings[n.On].one
}

// details has a line for each thing that is known of the run.
func details(n workflow.Notification) string {
	var text strings.Builder
	if n.Count > 1 {
		text.WriteString("The latest:\n")
	}
	for _, detail := range [][2]string{{"Step", n.Step}, {"Reason", n.Reason}, {"Run", n.Run}} {
		if detail[1] != "" {
			text.WriteString(detail[0] + ": " + detail[1] + "\n")
		}
	}
	return text.String()
}

func plainText(n workflow.Notification) string {
	return headline(n) + ".\n\n" + details(n) + "Time: " + n.At.UTC().Format(time.RFC3339) + "\n\n" + n.Link + "\n"
}

func slackText(n workflow.Notification) string {
	return "*" + headline(n) + "*\n" + mask.EscapeSlack(details(n)) + "<" + mask.EscapeSlack(n.Link) + "|Open the run>"
}

func webhookBody(n workflow.Notification) map[string]any {
	return map[string]any{
		"id": n.ID, "on": string(n.On), "workflow": n.Workflow, "count": n.Count, "at": n.At.UTC().Format(time.RFC3339),
		"run": n.Run, "step": n.Step, "reason": n.Reason, "url": n.Link, "text": headline(n),
	}
}
