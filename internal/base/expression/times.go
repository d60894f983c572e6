package expression

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/base/value"
)

// A zone is what timezone() gives. Unwrapped, expr's machine would copy it.
type zone struct{ *time.Location }

var (
	aTime = param{want: "a time", convert: func(ev *evaluation, v any) (any, error) {
		return ev.toTime(v)
	}}
	aDuration = param{want: "a duration", hint: `write one like "15m"`, once: true, convert: func(ev *evaluation, v any) (any, error) {
		return ev.toDuration(v)
	}}
	anOffset = parsed(`an offset such as "3d"`, times.ParseOffset)
	aLayout  = parsed(`a layout such as "2006-01-02"`, checkLayout)

	aLayoutOrUnix = parsed(aLayout.want, func(layout string) (string, error) {
		if strings.EqualFold(layout, unixLayout) {
			return unixLayout, nil
		}
		return checkLayout(layout)
	})

	aZoneName = parsed(`a time zone such as "Europe/Berlin"`, func(name string) (zone, error) {
		location, err := times.LoadZone(name)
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
	"date":        {params: []param{aValue, aLayoutOrUnix, aZone}, optional: 2, run: date},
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

// toTime takes a time, or text or a number that is one, which it shows in the scope's zone.
func (ev *evaluation) toTime(v any) (time.Time, error) {
	if t, ok := v.(time.Time); ok {
		return t, nil
	}
	if value.IsNumber(v) {
		v = fmt.Sprint(v)
	}
	return parseText(ev, v, func(text string) (time.Time, error) {
		t, err := times.ParseTime(text, ev.scope.Zone())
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
		d, err := times.ParseDuration(text)
		if negative {
			d = -d
		}
		return d, err
	})
}

// mayBeTime reports whether v is of a type that toTime reads.
func mayBeTime(v any) bool {
	return isOrText[time.Time](v) || value.IsNumber(v)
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

// unixLayout, in place of a layout, reads any number as Unix seconds.
const unixLayout = "unix"

func date(ev *evaluation, args []any) (any, error) {
	location := ev.zoneArgument(args)
	read := func(layout string) (time.Time, error) {
		return parseText(ev, args[0], func(text string) (time.Time, error) { return parseLayout(layout, text, location) })
	}
	switch {
	case len(args) > 1 && args[1] == unixLayout:
		t, err := ev.fromUnix(args[0])
		return t.In(location), err
	case len(args) > 1:
		t, err := read(args[1].(string))
		return t, aText.explain(err, "date() with a layout", nil, args[0])
	}
	t, err := ev.toTime(args[0])
	if err == nil {
		return t, nil
	}
	// expr's date() also reads a time of day alone.
	if t, mismatch := read(time.TimeOnly); mismatch == nil {
		return t, nil
	}
	return nil, aTime.explain(err, "date()", nil, args[0])
}

func (ev *evaluation) fromUnix(v any) (t time.Time, err error) {
	if _, err = aNumberOrText.convert(ev, v); err != nil {
		return t, aNumberOrText.explain(err, `date() with "unix"`, nil, v)
	}
	if text, isText := v.(string); isText {
		v, _ = value.NumberInText(text)
	}
	if v == nil {
		return t, errors.New(`date() with "unix" got text that is not a number`)
	}
	t, ok := times.FromUnix(v)
	if !ok {
		return t, errors.New(`date() with "unix" reads seconds, and these are not between the years 0 and 9999; divide milliseconds by 1000`)
	}
	return t, ev.spend(parseCost)
}

func dateAdd(_ *evaluation, args []any) (any, error) {
	t := args[0].(time.Time)
	return args[1].(times.Offset).Add(t, t.Location()).In(t.Location()), nil
}

func formatTime(ev *evaluation, args []any) (any, error) {
	return ev.newText(formatLayout(args[1].(string), args[0].(time.Time).In(ev.zoneArgument(args))))
}
