package expression

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"bide/internal/calendar"
	"bide/internal/value"
)

// A zone is what timezone() gives. Unwrapped, expr's machine would copy it.
type zone struct{ *time.Location }

var (
	aTime = param{want: "a time", hint: "for Unix seconds, use date()", convert: func(ev *evaluation, v any) (any, error) {
		return ev.toTime(v)
	}}
	aDuration = param{want: "a duration", hint: `write one like "15m"`, once: true, convert: func(ev *evaluation, v any) (any, error) {
		return ev.toDuration(v)
	}}
	anOffset = parsed(`an offset such as "3d"`, calendar.ParseOffset)
	aLayout  = parsed(`a layout such as "2006-01-02"`, checkLayout)

	aZoneName = parsed(`a time zone such as "Europe/Berlin"`, func(name string) (zone, error) {
		location, err := calendar.LoadZone(name)
		return zone{location}, err
	})
	aZone = param{want: aZoneName.want, once: true, convert: func(ev *evaluation, v any) (any, error) {
		if is[zone](v) {
			return v, nil
		}
		return aZoneName.convert(ev, v)
	}}
)

var timeFunctions = map[string]function{
	"now":         {run: func(ev *evaluation, _ []any) (any, error) { return ev.scope.Now().In(ev.scope.Zone()), nil }},
	"date":        {params: []param{aValue, aLayout, aZone}, optional: 2, run: date},
	"date_add":    {params: []param{aTime, anOffset}, run: dateAdd},
	"format_time": {params: []param{aTime, aLayout, aZone}, optional: 1, run: formatTime},
	"duration":    unchanged(aDuration),
	"timezone":    unchanged(aZone),
}

func parsed[T any](want string, parse func(string) (T, error)) param {
	return param{want: want, once: true, convert: func(ev *evaluation, v any) (any, error) {
		return parseText(ev, v, parse)
	}}
}

func parseText[T any](ev *evaluation, v any, parse func(string) (T, error)) (none T, _ error) {
	text, ok := v.(string)
	if !ok {
		return none, errWrongKind
	}
	if err := ev.spend(parseCost + len(text)*2*nodeCost); err != nil {
		return none, err
	}
	return parse(text)
}

// toTime takes a time, or text that is one, which it shows in the scope's zone.
func (ev *evaluation) toTime(v any) (time.Time, error) {
	if t, ok := v.(time.Time); ok {
		return t, nil
	}
	return parseText(ev, v, func(text string) (time.Time, error) {
		t, err := calendar.ParseTime(text, ev.scope.Zone())
		return t.In(ev.scope.Zone()), err
	})
}

// toDuration takes a duration, or text that is one, perhaps with a minus sign.
func (ev *evaluation) toDuration(v any) (time.Duration, error) {
	if d, ok := v.(time.Duration); ok {
		return d, nil
	}
	return parseText(ev, v, func(text string) (time.Duration, error) {
		text, negative := strings.CutPrefix(text, "-")
		d, err := calendar.ParseDuration(text)
		if negative {
			d = -d
		}
		return d, err
	})
}

func (ev *evaluation) shift(v any, by time.Duration) (any, error) {
	t, err := ev.toTime(v)
	return t.Add(by), err
}

// zoneArgument returns the optional third argument, or else the scope's zone.
func (ev *evaluation) zoneArgument(args []any) *time.Location {
	if len(args) == 3 {
		return args[2].(zone).Location
	}
	return ev.scope.Zone()
}

// otherLayouts are what expr's date() reads besides, and the dates of HTTP and mail.
var otherLayouts = []string{time.RFC1123, "Mon, 2 Jan 2006 15:04:05 -0700", time.RFC822, time.RFC822Z, time.RFC850, time.TimeOnly}

func date(ev *evaluation, args []any) (any, error) {
	location := ev.zoneArgument(args)
	if len(args) > 1 {
		t, err := parseText(ev, args[0], func(text string) (time.Time, error) { return parseLayout(args[1].(string), text, location) })
		return t, aText.explain(err, "date() with a layout", nil, args[0])
	}
	if value.IsNumber(args[0]) {
		seconds, _ := json.Number(fmt.Sprint(args[0])).Float64()
		t, err := fromUnix(seconds)
		return t.In(location), cmp.Or(err, ev.spend(digitsCost(args[0])))
	}
	t, err := ev.toTime(args[0])
	if err == nil || !is[string](args[0]) {
		return t, aTime.explain(err, "date()", nil, args[0])
	}
	for _, layout := range otherLayouts {
		t, mismatch := parseText(ev, args[0], func(text string) (time.Time, error) { return parseLayout(layout, text, location) })
		if mismatch == nil {
			return t, nil
		}
	}
	return nil, cmp.Or(ev.spend(0), err)
}

func fromUnix(seconds float64) (time.Time, error) {
	const year10000 = 253_402_300_800
	if math.Abs(seconds) >= year10000 {
		return time.Time{}, errors.New("date() reads a number as Unix seconds, and this one is too large; divide milliseconds by 1000")
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))), nil
}

func dateAdd(_ *evaluation, args []any) (any, error) {
	t := args[0].(time.Time)
	return args[1].(calendar.Offset).Add(t, t.Location()).In(t.Location()), nil
}

func formatTime(ev *evaluation, args []any) (any, error) {
	return ev.newText(args[0].(time.Time).In(ev.zoneArgument(args)).Format(args[1].(string)))
}
