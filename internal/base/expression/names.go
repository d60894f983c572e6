package expression

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"bide/internal/base/suggest"
)

var (
	roots      = []string{"trigger", "steps", "run", "secrets", "vars", "item", "index", "previous", "record"}
	stepFields = []string{"status", "output", "error"}
	runFields  = []string{"id", "workflow", "version"}
)

// A source loads the value that a path starts from.
type source func(Scope) (any, error)

// path rewrites a name and the accesses that follow it. A root and its written
// fields, such as trigger.body.id, become a single call.
func (r *rewriter) path(node ast.Node) ast.Node {
	base, keys := splitPath(node)
	r.nodes += len(keys)
	var result ast.Node
	name, named := base.(*ast.IdentifierNode)
	switch {
	case !named:
		result = r.rewrite(base)
	case slices.Contains(r.variables, name.Value):
		result = name
	case name.Value == "null":
		result = constant(nil)
	case !slices.Contains(roots, name.Value):
		return r.unknownName(name)
	default:
		written := writtenFields(keys)
		load, fields := r.root(name, written)
		r.lookingUp(written...)
		result = r.emit(readFields(load, fields))
		keys = keys[len(written):]
	}
	for _, key := range keys {
		result = r.emit(access, result, r.rewrite(key))
	}
	return result
}

// splitPath takes a.b[c] apart into a and its keys "b" and c.
func splitPath(node ast.Node) (base ast.Node, keys []ast.Node) {
	for {
		switch n := node.(type) {
		case *ast.ChainNode:
			node = n.Node
		case *ast.MemberNode:
			node, keys = n.Node, append(keys, n.Property)
		default:
			slices.Reverse(keys)
			return node, keys
		}
	}
}

// writtenFields returns the keys up to the first that is not literal text.
func writtenFields(keys []ast.Node) []string {
	var fields []string
	for _, key := range keys {
		field, ok := key.(*ast.StringNode)
		if !ok {
			break
		}
		fields = append(fields, field.Value)
	}
	return fields
}

func readFields(load source, fields []string) operation {
	return func(ev *evaluation, _ []any) (any, error) {
		v, err := load(ev.scope)
		for _, field := range fields {
			object, _ := v.(map[string]any)
			v = object[field]
		}
		return v, err
	}
}

// root records a Read, and returns what to load and which fields are left to follow.
func (r *rewriter) root(at *ast.IdentifierNode, fields []string) (load source, rest []string) {
	root, name := at.Value, ""
	if len(fields) > 0 {
		name, rest = fields[0], fields[1:]
	}
	field, path := "", ""
	switch {
	case name == "" && (root == "steps" || root == "secrets" || root == "vars"):
		r.fail(at, "%s must be followed by a written name, as in %[1]s.name or %[1]s[\"name\"]", root)
	case root == "steps" && len(rest) == 0:
		load = wholeStep(name)
	case root == "steps":
		field = rest[0]
		rest = rest[1:]
		if !slices.Contains(stepFields, field) {
			r.fail(at, "a step has no field %q; %s", field, nearest(field, stepFields,
				fmt.Sprintf("it has status, output and error, so try steps.%s.output.%s", name, field)))
		}
		for _, inner := range rest {
			path += inner + "\x00"
		}
		load = func(s Scope) (any, error) { return s.Step(name, field) }
	case root == "secrets":
		load = setting("secret", name, Scope.Secret, r.defaulted)
	case root == "vars":
		load = setting("var", name, Scope.Var, r.defaulted)
	case root == "run" && len(fields) > 0 && !slices.Contains(runFields, name):
		r.fail(at, "run has no field %q; %s", name, nearest(name, runFields, "it has id, workflow and version"))
	default:
		load = func(s Scope) (any, error) { return s.Root(root) }
		rest = fields
	}
	if len(rest) == 0 && (root == "steps" || root == "run") {
		r.literalBytes += objectBytes(0) // these may be built afresh for each read
	}
	r.record(at, Read{Root: root, Name: name, Field: field, Path: path})
	return load, rest
}

func (r *rewriter) record(at ast.Node, read Read) {
	read.Defaulted = r.defaulted
	read.Offset = at.Location().From
	r.reads = append(r.reads, read)
}

func wholeStep(id string) source {
	return func(s Scope) (_ any, err error) {
		step := make(map[string]any, len(stepFields))
		for _, field := range stepFields {
			if step[field], err = s.Step(id, field); err != nil {
				return nil, err
			}
		}
		return step, nil
	}
}

func setting(noun, name string, lookUp func(Scope, string) (string, bool), defaulted bool) source {
	return func(s Scope) (any, error) {
		if v, ok := lookUp(s, name); ok {
			return v, nil
		}
		if defaulted {
			return nil, nil
		}
		return nil, fmt.Errorf("the %s %s is not set; set it, or supply a default with ??", noun, name)
	}
}

func (r *rewriter) unknownName(n *ast.IdentifierNode) ast.Node {
	at := n.Location().From
	if at > 1 && r.source[at-1] == '-' && r.source[at-2] != ' ' {
		return r.fail(n, `unknown name %q; a field with a hyphen goes in brackets, as in trigger.headers["x-request-id"]`, n.Value)
	}
	if slices.Contains(functionNames(), n.Value) {
		return r.fail(n, "%s is a function; call it, as in %[1]s()", n.Value)
	}
	known := slices.Concat(roots, r.variables, []string{"true", "false", "null"})
	return r.fail(n, "unknown name %q; %s", n.Value, nearest(n.Value, known,
		"start with trigger, steps, run, secrets or vars, and put text in quotes"))
}

// nearest suggests a known name, or else gives the advice.
func nearest(word string, known []string, advice string) string {
	if name, ok := suggest.Nearest(word, known); ok {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return advice
}
