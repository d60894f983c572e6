package settings

import (
	"github.com/a-h/templ"

	"bide/internal/core/workflow"
)

// section is a group of settings that are applied and reverted together.
type section struct {
	id, title, about string
	keys             []string
	fields           func(*tab) templ.Component
	// patch turns what was sent into a merge patch of the settings.
	patch func(sent form, t *tab) map[string]any
}

var flowControls = []string{"concurrency", "throttle", "debounce"}

var sections = []section{
	{
		"delay", "Delayed start", "Holds triggered runs back, and starts them later. Runs by hand, reruns and calls are never held.",
		[]string{"delayed_start"}, delayFields, patchDelay,
	},
	{
		"failures", "Failures and retries", "What happens when a step fails.",
		[]string{"on_task_failure", "retry"}, failureFields, patchFailures,
	},
	{
		"recovery", "Rerun, resume and restart", "What can happen once a run has ended.",
		[]string{"manual_retry", "resume", "restart"}, recoveryFields, patchRecovery,
	},
	{
		"limits", "Time limits", "Write a duration with its unit: 90s, 15m, 1h30m or 3d.",
		[]string{"max_runtime", "max_wait", "expire_waiting_after"}, limitFields, patchPlain("max_runtime", "max_wait", "expire_waiting_after"),
	},
	{
		"logs", "Logs", "Logs are a run's trigger data and each step's input, output and error. Statuses and times are always kept, and a run by hand is always logged in full.",
		[]string{"logs", "retention"}, logFields, patchPlain("logs", "retention"),
	},
	{
		"flow", "Flow control", "A key is an expression, such as trigger.body.customer. Runs with the same key count together; without one, all runs do.",
		flowControls, flowFields, patchFlow,
	},
	{
		"notify", "Notifications", "The first message goes out at once, and further ones as a digest every 15 minutes. An address may be ${{ secrets.NAME }}; empty it to remove it.",
		[]string{"notify"}, notifyFields, patchNotify,
	},
	{
		"canvas", "Canvas", "How the canvas behaves for this workflow.",
		[]string{"live_view", "auto_connect"}, canvasFields, patchPlain("live_view", "auto_connect"),
	},
}

// patchPlain is for settings that are one field each. A browser does not send a disabled one, which so stays as it is.
func patchPlain(keys ...string) func(form, *tab) map[string]any {
	return func(sent form, _ *tab) map[string]any {
		patch := map[string]any{}
		for _, key := range keys {
			if sent.has(key) {
				patch[key] = sent.scalar(key)
			}
		}
		return patch
	}
}

func patchFailures(sent form, t *tab) map[string]any {
	patch := patchPlain("on_task_failure", "retry")(sent, t)
	switch sent.text("retry") {
	case "period":
		patch["retry"] = sent.text("retry.period")
	case "count":
		patch["retry"] = map[string]any{"count": sent.scalar("retry.count"), "interval": sent.setting("retry.interval")}
	}
	return patch
}

func patchRecovery(sent form, t *tab) map[string]any {
	patch := patchPlain("manual_retry", "resume", "restart")(sent, t)
	if sent.text("manual_retry") == "within" {
		patch["manual_retry"] = sent.text("manual_retry.within")
	}
	return patch
}

func patchFlow(sent form, _ *tab) map[string]any {
	patch := map[string]any{
		"concurrency": map[string]any{"limit": sent.scalar("concurrency.limit"), "on_limit": sent.setting("concurrency.on_limit"), "key": sent.setting("concurrency.key")},
		"throttle":    map[string]any{"limit": sent.scalar("throttle.limit"), "per": sent.setting("throttle.per"), "key": sent.setting("throttle.key")},
		"debounce":    map[string]any{"for": sent.setting("debounce.for"), "key": sent.setting("debounce.key")},
	}
	for _, control := range flowControls {
		if sent.text(control) != "true" {
			patch[control] = nil
		}
	}
	return patch
}

func patchNotify(sent form, t *tab) map[string]any {
	lists := map[string]any{}
	for _, occasion := range workflow.Occasions {
		key := "on_" + string(occasion)
		var list []any
		for _, r := range sent.recipients("notify." + key) {
			list = append(list, map[string]any{r.channel: r.address})
		}
		if len(list) > 0 {
			lists[key] = list
		} else if len(t.Compiled.Settings.Notify[occasion]) > 0 {
			lists[key] = nil
		}
	}
	return map[string]any{"notify": lists}
}

// ruledOut says why the log level allows neither resume nor restart, if that is so.
func (t *tab) ruledOut() string {
	if logs := t.Compiled.Settings.Logs; logs == workflow.LogsNever || logs == workflow.LogsTopLevel {
		return "Not possible while the log level is " + string(logs) + ", which deletes the data that this needs. Change it under Logs."
	}
	return ""
}
