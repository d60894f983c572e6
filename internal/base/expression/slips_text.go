package expression

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

var (
	// otherBrackets matches how other languages put a value into text. The group is what stands inside.
	otherBrackets = []*regexp.Regexp{
		regexp.MustCompile(`(?:\$\s+)?\{\s?\{+([^{}]+)\}+`),
		regexp.MustCompile(`[$#]\{([^{}]+)\}+`),
		regexp.MustCompile(`\$\(([^()]+)\)`),
		// These are so common in other text that only a path counts inside them.
		regexp.MustCompile(`\{\s*(\w+(?:\.[\w-]+|\[[^\]{}]+\])+)\s*\}`),
		regexp.MustCompile(`\$((?:trigger|steps)(?:\.\w+){2,})`),
	}
	quotedText = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	// reading matches a root with its first field, a call of a function that only Bide has, or a root that is all there is.
	reading = regexp.MustCompile(`(?:^|[^\w.@/-])(?:(trigger|steps|secrets|vars|run|item|previous|record)(?:\??\.(\w+)|\[)|(now|uuid|callback_url)\()|^\s*(item|index|previous)\s*$`)
	// pipesData matches a ${{ }} that reads the Scope.
	pipesData = regexp.MustCompile(`\$\{\{\s*(` + strings.Join(roots, "|") + `)\b`)
	// wholePath matches a path that could not be a file's, a host's or an event's name.
	wholePath = regexp.MustCompile(`^(?:trigger\.(\w+)|steps\.(\w+)\.(?:output|status|error)|(?:secrets|vars)\.[A-Z][A-Z0-9_]+$)(?:\.\w+|\[[^\]]+\])*$`)
	// nearlyJSON matches an object, or a list of objects or texts, whatever is wrong further in.
	nearlyJSON = regexp.MustCompile(`(?s)^\{\s*(["']|\w+\s*:).*\}$|^\[\s*["'{].*\]$`)
)

// lookalikes notes what is meant to pipe data into written text, but is in other brackets than ${{ }}.
// The same brackets around names that are not Bide's are for someone else to fill in.
func lookalikes(written string, offset int, shapes Shapes) []*Error {
	var slips []*Error
	for _, brackets := range otherBrackets {
		counted, at := 0, offset
		for _, match := range brackets.FindAllStringSubmatchIndex(written, -1) {
			whole, inside := written[match[0]:match[1]], written[match[2]:match[3]]
			if !readsScope(inside, shapes) {
				continue
			}
			at += utf8.RuneCountInString(written[counted:match[0]])
			counted = match[0]
			slips = append(slips, errorAt(at, "%.80s is sent as it stands; to pipe data in, write ${{ %.80s }}, or for the text itself ${{ `%.80[1]s` }}",
				whole, strings.TrimSpace(inside)))
		}
		// The patterns overlap, and one slip needs one message.
		if len(slips) > 0 {
			break
		}
	}
	return slips
}

// readsScope says whether text names something that an expression could read at this place.
func readsScope(text string, shapes Shapes) bool {
	if strings.ContainsAny(text[:1], "#/!>^") {
		return false // a block, comment or partial of Handlebars
	}
	for _, match := range reading.FindAllStringSubmatch(quotedText.ReplaceAllString(text, `""`), -1) {
		root, field := match[1]+match[4], match[2]
		switch root {
		case "run":
			if _, known := shapes.Root(root).field(field); known {
				return true
			}
		case "item", "index", "previous", "record":
			if shapes.InScope(root) {
				return true
			}
		default:
			return true
		}
	}
	return false
}

// barePath notes text that is nothing but a path to data, which lacks only the ${{ }}.
func barePath(text string, shapes Shapes) []*Error {
	match := wholePath.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	if field := match[1]; field != "" {
		if _, known := shapes.Root("trigger").field(field); !known {
			return nil
		}
	}
	if step := match[2]; step != "" && shapes.Step(step) == nil {
		return nil
	}
	return []*Error{errorAt(0, "%.80s is sent as it stands; to pipe data in, write ${{ %.80[1]s }}, or for the text itself ${{ `%.80[1]s` }}", text)}
}

// JSONText explains how t gives JSON as text, for a place that encodes its value as JSON itself. It returns "" if t does not.
func (t *Template) JSONText() string {
	written := strings.TrimSpace(strings.Join(t.written, ""))
	switch {
	case t.keepsType():
		if call, isCall := t.piped[0].tree().(*ast.BuiltinNode); isCall && call.Name == "toJSON" {
			return "toJSON() makes text, which would go out as one quoted string; leave it out, or for such a string write string(toJSON(…))"
		}
	case len(t.piped) == 1 && written == "":
		return "the space or line break beside the ${{ }} makes its value text, which would go out as one quoted string; remove it, " +
			"with >- in place of > or |, or for such a string write ${{ string(…) }}"
	case looksLikeJSON(strings.TrimSpace(strings.Join(t.written, "0"))):
		return "this is JSON written as text, which would go out as one quoted string; write it as YAML, with no quotes, | or > around it, " +
			"or for such a string write it inside ${{ `…` }}"
	}
	return ""
}

func looksLikeJSON(text string) bool {
	opens := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	return opens && (json.Valid([]byte(text)) || nearlyJSON.MatchString(text))
}
