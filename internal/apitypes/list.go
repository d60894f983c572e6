// Package apitypes has what the API, the CLI and the console exchange with the service. The JSON names are
// the API's contract. The words of a Role, Choice, Source, Action and JobStatus are stored too, so none may change.
package apitypes

// MaxCount is where counting stops, since no counter is shared by all of a workflow's runs.
const MaxCount = 1000

// List is a part of a longer list. Next, unless empty, is the `after` of the next part.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"`
}

// EmptyList returns a list whose items are [] in JSON, and not null.
func EmptyList[T any]() List[T] { return List[T]{Items: []T{}} }
