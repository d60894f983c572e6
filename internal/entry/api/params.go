package api

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/base/suggest"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
)

// The parameters that routes share are exported, since huma does not look into other embedded types.

// Named is the name in a route's path.
type Named struct {
	Name string `path:"name"`
}

// Identified is the id in a route's path.
type Identified struct {
	ID string `path:"id"`
}

// Paging selects a part of a list.
type Paging struct {
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
	After string `query:"after" doc:"The next of the answer before."`
}

// describedQuery is an input that reads some parameters itself, so that huma cannot learn of them from its tags.
type describedQuery interface {
	parameters() []*huma.Param
}

// pageOf cuts a part out of a list that is sorted by name.
func pageOf[T any](all []T, paging Paging, name func(T) string) apitypes.List[T] {
	list := apitypes.List[T]{Items: []T{}}
	for _, item := range all {
		if len(list.Items) == paging.Limit {
			list.Next = name(list.Items[paging.Limit-1])
			break
		}
		if name(item) > paging.After {
			list.Items = append(list.Items, item)
		}
	}
	return list
}

// checkQuery refuses what huma would pass over. A mistyped dry_run or filter must not be taken for none.
func checkQuery(r *http.Request, op *huma.Operation) error {
	query, err := inbound.Query(r)
	if err != nil {
		return err
	}
	var known []string
	for _, param := range op.Parameters {
		if param.In != "query" {
			continue
		}
		values := query[param.Name]
		if len(values) > 1 && (param.Schema.Type != huma.TypeArray || values[0] == "") {
			return problem.BadRequest("%s is given %d times; keep one", param.Name, len(values))
		}
		known = append(known, param.Name)
		delete(query, param.Name)
	}
	if len(query) == 0 {
		return nil
	}
	if known == nil {
		known = []string{"none"}
	}
	return problem.BadRequest("unknown query parameter %.40q; this route takes %s", slices.Min(slices.Collect(maps.Keys(query))), document.Join(known, "and"))
}

// keyword reads one of Bide's own words in any letter case, and with "-" or "_".
func keyword[T ~string](text string) T {
	return T(suggest.Keyword(text))
}

// keywords reads a list that is given as several values, with commas, or both.
func keywords[T ~string](values []string) []T {
	var words []T
	for _, text := range values {
		for word := range strings.SplitSeq(text, ",") {
			words = append(words, keyword[T](word))
		}
	}
	return words
}
