package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// endedStatuses are those that a step can have by the time that another reads it.
var endedStatuses = []string{"succeeded", "failed", "skipped", "cancelled"}

// checkStatus refuses to compare steps.ID.status with text that it never is, since the slip would go unnoticed.
func (r *rewriter) checkStatus(path, other ast.Node) {
	base, keys := splitPath(path)
	root, named := base.(*ast.IdentifierNode)
	isStep := named && root.Value == "steps" && len(keys) == 2
	if !isStep || !slices.Equal(writtenFields(keys[1:]), []string{"status"}) {
		return
	}
	candidates := []ast.Node{other}
	if list, isList := other.(*ast.ArrayNode); isList {
		candidates = list.Nodes
	}
	for _, candidate := range candidates {
		if text, isText := candidate.(*ast.StringNode); isText && !slices.Contains(endedStatuses, text.Value) {
			r.fail(text, "a step's status is never %q; %s", text.Value, nearest(text.Value, endedStatuses, "it is succeeded, failed, skipped or cancelled"))
		}
	}
}
