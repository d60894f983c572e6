package scenario

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

// generateBodies gives each of the replies the value of the expression, if there is one.
func generateBodies(n document.Node, replies []reply) {
	e, ok := document.Parsed(n, expression.Compile)
	if !ok {
		return
	}
	for _, read := range e.Reads() {
		if read.Root != "index" {
			n.ErrorAt(read.Offset, "%s can read only index, since a mock belongs to no run", n.Name)
			return
		}
	}
	room := maxDocumentSize
	for i := range replies {
		body, err := e.Value(turn{index: i})
		if err == nil {
			replies[i].body, err = value.Encode(body)
		}
		if err != nil {
			n.Errorf("%s, with index %d: %v", n.Name, i, err)
			return
		}
		room -= len(replies[i].body)
		if room < 0 {
			n.Errorf("%s makes more than the limit of 16 MB; lower its times", n.Name)
			return
		}
	}
}

// turn is the scope of one generated reply. The rest of Scope is never asked, since only index may be read.
type turn struct {
	expression.Scope
	index int
}

func (t turn) Root(string) (any, error) { return t.index, nil }

func (turn) Zone() *time.Location { return time.UTC }
