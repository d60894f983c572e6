package expression

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"bide/internal/base/value"
)

var (
	oneText  = []param{aText}
	twoTexts = []param{aText, aText}
)

var textFunctions = map[string]function{
	"uuid":        {run: uuid},
	"string":      {params: []param{aValue}, run: func(ev *evaluation, args []any) (any, error) { return ev.toText(args[0]) }},
	"toJSON":      {params: []param{anything}, run: func(ev *evaluation, args []any) (any, error) { return ev.encode(args[0]) }},
	"fromJSON":    {params: oneText, run: fromJSON},
	"toBase64":    {params: oneText, run: exprs("toBase64")},
	"fromBase64":  {params: oneText, run: decoding(fromBase64)},
	"upper":       {params: oneText, run: decoding(exprs("upper"))},
	"lower":       {params: oneText, run: decoding(exprs("lower"))},
	"trim":        {params: twoTexts, optional: 1, run: decoding(trim)},
	"trimPrefix":  {params: twoTexts, optional: 1, run: exprs("trimPrefix")},
	"trimSuffix":  {params: twoTexts, optional: 1, run: exprs("trimSuffix")},
	"hasPrefix":   operators["startsWith"],
	"hasSuffix":   operators["endsWith"],
	"indexOf":     {params: twoTexts, run: searching(characterIndex(strings.Index))},
	"lastIndexOf": {params: twoTexts, run: searching(characterIndex(strings.LastIndex))},
	"split":       {params: []param{aText, aText, anInteger}, optional: 1, run: searching(splitting(exprs("split")))},
	"splitAfter":  {params: []param{aText, aText, anInteger}, optional: 1, run: searching(splitting(exprs("splitAfter")))},
	"replace":     {params: []param{aText, aText, aText, anInteger}, optional: 1, run: searching(exprs("replace"))},
	"repeat":      {params: []param{aText, anInteger}, run: repeat},
	"join":        {params: []param{aList, aText}, optional: 1, run: join},
}

// decoding pays for going through the first argument character by character.
func decoding(run operation) operation {
	return func(ev *evaluation, args []any) (any, error) {
		if err := ev.spend(len(args[0].(string)) * decodeCost); err != nil {
			return nil, err
		}
		return run(ev, args)
	}
}

// searching pays for finding the second argument all over the first.
func searching(run operation) operation {
	return decoding(func(ev *evaluation, args []any) (any, error) {
		if err := ev.spend(2 * searchCost(args[0].(string), args[1].(string))); err != nil {
			return nil, err
		}
		return run(ev, args)
	})
}

// splitting pays for the parts before they are made.
func splitting(run operation) operation {
	return func(ev *evaluation, args []any) (any, error) {
		parts := strings.Count(args[0].(string), args[1].(string)) + 1
		if len(args) == 3 && args[2].(int) >= 0 {
			parts = min(parts, args[2].(int))
		}
		if err := ev.allocate(2 * listBytes(parts)); err != nil {
			return nil, err
		}
		return run(ev, args)
	}
}

func trim(ev *evaluation, args []any) (any, error) {
	text := args[0].(string)
	if len(args) == 1 {
		return strings.TrimSpace(text), nil
	}
	// Each character that is cut may be looked for in the whole set.
	set := args[1].(string)
	if err := ev.spend(len(text) * len(set) / 4); err != nil {
		return nil, err
	}
	return strings.Trim(text, set), nil
}

// characterIndex counts in characters, as len and [:] do.
func characterIndex(index func(s, part string) int) operation {
	return func(_ *evaluation, args []any) (any, error) {
		text := args[0].(string)
		if at := index(text, args[1].(string)); at >= 0 {
			return utf8.RuneCountInString(text[:at]), nil
		}
		return -1, nil
	}
}

func repeat(ev *evaluation, args []any) (any, error) {
	text, times := args[0].(string), args[1].(int)
	if times < 0 {
		return nil, errors.New("repeat() needs a count of 0 or more")
	}
	if text != "" && times > value.MaxSize/len(text) {
		return nil, value.ErrTooLarge
	}
	return ev.newText(strings.Repeat(text, times))
}

func join(ev *evaluation, args []any) (any, error) {
	separator := ""
	if len(args) == 2 {
		separator = args[1].(string)
	}
	var joined strings.Builder
	for i, item := range args[0].([]any) {
		if item == nil {
			return nil, fmt.Errorf("join() got null at index %d; leave nulls out with filter(list, # != null)", i)
		}
		text, err := ev.toText(item)
		if err := cmp.Or(err, ev.spend(itemCost)); err != nil {
			return nil, err
		}
		if i > 0 {
			joined.WriteString(separator)
		}
		joined.WriteString(text)
		if joined.Len() > value.MaxSize {
			return nil, value.ErrTooLarge
		}
	}
	return ev.newText(joined.String())
}

var toStandardAlphabet = strings.NewReplacer("-", "+", "_", "/")

// fromBase64 takes either alphabet, padded or not, since tokens use the URL one.
func fromBase64(ev *evaluation, args []any) (any, error) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(toStandardAlphabet.Replace(args[0].(string)), "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("fromBase64() got text that is not base64: %w", err)
	}
	if !utf8.Valid(data) {
		return nil, errors.New("fromBase64() decoded data that is not UTF-8 text, which JSON cannot hold; keep it in base64")
	}
	return ev.newText(string(data))
}

func uuid(ev *evaluation, _ []any) (any, error) {
	if err := ev.spend(parseCost); err != nil {
		return nil, err
	}
	return ev.scope.UUID()
}
