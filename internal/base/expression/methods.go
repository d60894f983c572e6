package expression

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/expr-lang/expr/ast"

	"bide/internal/base/times"
)

// methods are those of Go's times and durations that depend on nothing but their
// receiver, which is their first param, and their arguments.
var methods = map[string]function{
	"Year":      ofTime(time.Time.Year),
	"Month":     ofTime(func(t time.Time) int { return int(t.Month()) }),
	"Day":       ofTime(time.Time.Day),
	"Hour":      ofTime(time.Time.Hour),
	"Minute":    ofTime(time.Time.Minute),
	"Second":    ofTime(time.Time.Second),
	"Weekday":   ofTime(func(t time.Time) int { return int(t.Weekday()) }),
	"YearDay":   ofTime(time.Time.YearDay),
	"Unix":      ofTime(func(t time.Time) int { return int(t.Unix()) }),
	"UnixMilli": ofTime(func(t time.Time) int { return int(t.UnixMilli()) }),
	"UTC":       ofTime(time.Time.UTC),
	"In":        ofTimeAnd(aZone, func(t time.Time, z zone) time.Time { return t.In(z.Location) }),
	"Before":    ofTimeAnd(aTime, time.Time.Before),
	"After":     ofTimeAnd(aTime, time.Time.After),
	"Equal":     ofTimeAnd(aTime, time.Time.Equal),
	"Truncate":  ofTimeAnd(aDuration, time.Time.Truncate),
	"Round":     ofTimeAnd(aDuration, time.Time.Round),
	"Add":       {params: []param{aTime, aDuration}, run: add},
	"Sub":       {params: []param{aTime, aTime}, run: subtract},
	"AddDate":   {params: []param{aTime, anInteger, anInteger, anInteger}, run: addDate},
	"Format": {params: []param{aTime, aLayout}, run: func(ev *evaluation, args []any) (any, error) {
		return ev.newText(formatLayout(args[1].(string), args[0].(time.Time)))
	}},

	"Hours":        inUnitsOf(time.Hour),
	"Minutes":      inUnitsOf(time.Minute),
	"Seconds":      inUnitsOf(time.Second),
	"Milliseconds": ofDuration(func(d time.Duration) int { return int(d.Milliseconds()) }),
	"Abs":          ofDuration(time.Duration.Abs),

	"String": textFunctions["string"],
}

// nameLayouts serve Weekday().String() and Month().String(), since here those two
// give plain numbers.
var nameLayouts = map[string]string{"Weekday": "Monday", "Month": "January"}

func (r *rewriter) method(member *ast.MemberNode, args []ast.Node) ast.Node {
	name, receiver := member.Property.(*ast.StringNode).Value, member.Node
	if call, isCall := receiver.(*ast.CallNode); isCall && name == "String" {
		ofWhat, inner := methodOf(call)
		layout, hasNames := nameLayouts[inner]
		if hasNames && len(args) == 0 && len(call.Arguments) == 0 {
			name = "Format"
			receiver = ofWhat
			args = []ast.Node{constant(layout)}
		}
	}
	f, ok := methods[name]
	if !ok {
		return r.fail(member, "unknown method %q; %s", name, nearest(name, slices.Collect(maps.Keys(methods)),
			"only times and durations have methods, so call a function, as in upper(x) or x | upper()"))
	}
	if len(args) != len(f.params)-1 {
		return r.fail(member, "%s() takes %s, but got %d", name, function{params: f.params[1:]}.arity(), len(args))
	}
	args = append([]ast.Node{receiver}, args...)
	run := r.prepare(name+"()", f, args).bind(name+"()", args)
	return r.emit(func(ev *evaluation, args []any) (any, error) {
		if args[0] == nil {
			return nil, nil
		}
		return run(ev, args)
	}, r.rewriteAll(args)...)
}

func ofTime[R any](get func(time.Time) R) function {
	return function{params: []param{aTime}, run: func(_ *evaluation, args []any) (any, error) {
		return get(args[0].(time.Time)), nil
	}}
}

func ofTimeAnd[A, R any](p param, get func(time.Time, A) R) function {
	return function{params: []param{aTime, p}, run: func(_ *evaluation, args []any) (any, error) {
		return get(args[0].(time.Time), args[1].(A)), nil
	}}
}

func ofDuration[R any](get func(time.Duration) R) function {
	return function{params: []param{aDuration}, run: func(_ *evaluation, args []any) (any, error) {
		return get(args[0].(time.Duration)), nil
	}}
}

func inUnitsOf(unit time.Duration) function {
	return function{params: []param{aDuration}, run: func(ev *evaluation, args []any) (any, error) {
		return divide(ev, []any{args[0], unit})
	}}
}

// addDate follows date_add, where Go's would turn 31 January and a month into March.
func addDate(ev *evaluation, args []any) (any, error) {
	years := args[1].(int)
	months := args[2].(int)
	days := args[3].(int)
	const most = 4_000_000 // more days than lie between the years 0 and 9999
	if max(years, months, days) > most || min(years, months, days) < -most {
		return nil, errors.New("the result of AddDate() is not between the years 0 and 9999")
	}
	if err := ev.spend(parseCost); err != nil {
		return nil, err
	}
	return dateAdd(ev, []any{args[0], times.DateOffset(12*years+months, days)})
}
