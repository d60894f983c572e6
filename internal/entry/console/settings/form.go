package settings

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bide/internal/core/workflow"
)

// form holds the tab's fields. Most are named by their setting's path: "throttle.per".
type form url.Values

func (f form) text(name string) string { return strings.TrimSpace(url.Values(f).Get(name)) }

func (f form) set(name, text string) { f[name] = []string{text} }

func (f form) has(name string) bool { return len(f[name]) > 0 }

// setting returns a field for a patch, in which an empty one means the default.
func (f form) setting(name string) any {
	if text := f.text(name); text != "" {
		return text
	}
	return nil
}

// scalar is setting for a number or a switch. What is neither is passed on, for validation to name.
func (f form) scalar(name string) any {
	text := f.text(name)
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	if text == "true" || text == "false" {
		return text == "true"
	}
	return f.setting(name)
}

// formOf fills the fields from the settings in force. Those of options that are not chosen get a suggestion.
func formOf(w *workflow.Workflow, values map[string]any) form {
	f := form{
		"retry.count": {"3"}, "retry.interval": {"1m"}, "retry.period": {"1h"}, "manual_retry.within": {"7d"},
		"concurrency.limit": {"1"}, "concurrency.on_limit": {"queue"}, "throttle.limit": {"10"}, "throttle.per": {"1m"}, "debounce.for": {"30s"},
		"delayed_start.always": {"2h"}, "delayed_start.buffer": {"random"}, "delayed_start.window.timezone": {w.Zone.String()},
	}
	for key, v := range values {
		f.flatten(key, v)
	}
	s := w.Settings
	switch {
	case s.Retry.Count > 0:
		f.set("retry", "count")
	case s.Retry.Period == 24*time.Hour:
		f.set("retry", "24h")
	case s.Retry.Period == 15*time.Minute:
		f.set("retry", "15m")
	case s.Retry.Period > 0:
		f["retry.period"], f["retry"] = f["retry"], []string{"period"}
	}
	if s.ManualRetry.Within > 0 {
		f["manual_retry.within"], f["manual_retry"] = f["manual_retry"], []string{"within"}
	}
	for _, control := range flowControls {
		f.set(control, strconv.FormatBool(values[control] != nil))
	}
	f.fillDelay(s.DelayedStart)
	return f
}

func (f form) flatten(name string, v any) {
	switch v := v.(type) {
	case nil:
	case map[string]any:
		for key, inner := range v {
			f.flatten(name+"."+key, inner)
		}
	case []any:
		for _, item := range v {
			recipient, _ := item.(map[string]any)
			for channel, address := range recipient {
				f[name+".channel"] = append(f[name+".channel"], channel)
				f[name+".address"] = append(f[name+".address"], fmt.Sprint(address))
			}
		}
	default:
		f.set(name, fmt.Sprint(v))
	}
}

type recipient struct{ channel, address string }

// recipients returns the rows of a notify list that have an address.
func (f form) recipients(name string) (recipients []recipient) {
	channels := f[name+".channel"]
	for i, address := range f[name+".address"] {
		if address = strings.TrimSpace(address); address != "" && i < len(channels) && slices.Contains(workflow.Channels, channels[i]) {
			recipients = append(recipients, recipient{channels[i], address})
		}
	}
	return recipients
}
