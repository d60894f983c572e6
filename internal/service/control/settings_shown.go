package control

import (
	"cmp"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// spelling writes settings out. Durations and times are as its document has them, if it has them.
type spelling struct{ root document.Node }

func written(source string) spelling {
	root, _ := document.Stored("", source).Parse(workflow.MaxDocumentSize)
	return spelling{root}
}

func showSettings(w *workflow.Workflow) map[string]any { return written(w.Source).settings(w) }

func (sp spelling) at(path ...string) document.Node {
	n := sp.root
	for _, key := range path {
		n = n.Field(key)
	}
	return n
}

func (sp spelling) text(path, standard string) string {
	text, _ := sp.at(strings.Split("settings."+path, ".")...).Text()
	return cmp.Or(text, standard)
}

func (sp spelling) duration(path string, d time.Duration) string {
	if d == 90*time.Minute {
		return sp.text(path, "90m") // as the limit of max_runtime is spelled everywhere
	}
	return sp.text(path, times.FormatDuration(d))
}

func (sp spelling) settings(w *workflow.Workflow) map[string]any {
	s := w.Settings
	values := map[string]any{
		"on_task_failure": "continue", "retry": sp.retry(s.Retry), "manual_retry": "allow", "resume": s.Resume, "restart": s.Restarts == 1,
		"max_runtime": sp.duration("max_runtime", s.MaxRuntime), "max_wait": sp.duration("max_wait", s.MaxWait), "expire_waiting_after": nil,
		"logs": string(s.Logs), "retention": sp.duration("retention", s.Retention), "live_view": s.LiveView, "auto_connect": s.AutoConnect,
		"notify": showNotify(s.Notify), "delayed_start": nil, "concurrency": nil, "throttle": nil, "debounce": nil,
	}
	if s.StopOnFailure {
		values["on_task_failure"] = "stop"
	}
	if s.ManualRetry.Never {
		values["manual_retry"] = "never"
	} else if s.ManualRetry.Within > 0 {
		values["manual_retry"] = sp.duration("manual_retry", s.ManualRetry.Within)
	}
	if s.Restarts > 1 {
		values["restart"] = s.Restarts
	}
	if s.ExpireWaitingAfter > 0 {
		values["expire_waiting_after"] = sp.duration("expire_waiting_after", s.ExpireWaitingAfter)
	}
	if s.DelayedStart != nil {
		values["delayed_start"] = sp.delayedStart(s.DelayedStart)
	}
	sp.flow(values, s.Flow)
	return values
}

func (sp spelling) flow(values map[string]any, flow workflow.Flow) {
	set := func(control string, fields map[string]any) {
		if key := sp.text(control+".key", ""); key != "" {
			fields["key"] = key
		}
		values[control] = fields
	}
	if c := flow.Concurrency; c != nil {
		set("concurrency", map[string]any{"limit": c.Limit, "on_limit": string(c.OnLimit)})
	}
	if t := flow.Throttle; t != nil {
		set("throttle", map[string]any{"limit": t.Limit, "per": sp.duration("throttle.per", t.Per)})
	}
	if d := flow.Debounce; d != nil {
		set("debounce", map[string]any{"for": sp.duration("debounce.for", d.For)})
	}
}

func (sp spelling) retry(r workflow.Retry) any {
	switch {
	case r.Count > 0:
		return map[string]any{"count": r.Count, "interval": sp.duration("retry.interval", r.Interval)}
	case r.Period > 0:
		return sp.duration("retry", r.Period)
	}
	return "never"
}

func showNotify(notify workflow.Notify) map[string]any {
	lists := map[string]any{}
	for _, occasion := range workflow.Occasions {
		recipients := []any{}
		for _, r := range notify[occasion] {
			recipients = append(recipients, map[string]any{r.Channel: r.Written})
		}
		lists["on_"+string(occasion)] = recipients
	}
	return lists
}

func (sp spelling) delayedStart(d *workflow.DelayedStart) map[string]any {
	values := map[string]any{"name": d.Name}
	if d.Description != "" {
		values["description"] = d.Description
	}
	if d.Always > 0 {
		values["always"] = sp.duration("delayed_start.always", d.Always)
		return values
	}
	if values["buffer"] = "none"; d.Buffer {
		values["buffer"] = "random"
	}
	if d.Window == nil {
		values["calendar"] = d.Calendar
		return values
	}
	values["window"] = map[string]any{
		"start": sp.text("delayed_start.window.start", d.Window.Start.String()), "end": sp.text("delayed_start.window.end", d.Window.End.String()),
		"timezone": d.Window.Zone.String(), "repeat": cmp.Or(string(d.Window.Repeat), "none"),
	}
	return values
}
