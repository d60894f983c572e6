package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

// filterTexts is a run filter as it was sent, by the names of apitypes.FilterFields.
type filterTexts map[string][]string

func (sent filterTexts) filter() (apitypes.RunFilter, error) {
	var filter apitypes.RunFilter
	for _, field := range apitypes.FilterFields {
		texts := sent[field.Name]
		if field.Type == apitypes.FilterChoices {
			texts = keywords[string](texts)
		}
		for _, text := range texts {
			if err := field.Read(&filter, text, apitypes.TimesIn(time.UTC)); err != nil {
				return filter, problem.BadRequest("%s: %v", field.Name, err)
			}
		}
	}
	return filter, nil
}

func filterSchema(field apitypes.FilterField) *huma.Schema {
	if field.Type == apitypes.FilterChoices {
		return &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}, Description: field.Help}
	}
	return &huma.Schema{Type: huma.TypeString, Description: field.Help}
}

// filterQuery is a run filter in a list's query.
type filterQuery struct{ texts filterTexts }

func (filterQuery) parameters() []*huma.Param {
	var params []*huma.Param
	for _, field := range apitypes.FilterFields {
		params = append(params, &huma.Param{
			Name:        field.Name,
			In:          "query",
			Description: field.Help,
			Explode:     new(field.Type == apitypes.FilterChoices),
			Schema:      filterSchema(field),
		})
	}
	return params
}

// Resolve implements huma.Resolver. As with huma's own parameters, an empty one counts as absent.
func (q *filterQuery) Resolve(ctx huma.Context) []error {
	q.texts = filterTexts{}
	url := ctx.URL()
	for _, field := range apitypes.FilterFields {
		text := ctx.Query(field.Name)
		if text == "" {
			continue
		}
		if field.Type == apitypes.FilterChoices {
			q.texts[field.Name] = url.Query()[field.Name]
		} else {
			q.texts[field.Name] = []string{text}
		}
	}
	return nil
}

// bulkFilter is a run filter in a bulk job's body.
type bulkFilter struct {
	texts     filterTexts
	OlderThan string `json:"older_than,omitempty" doc:"Triggered at least this long ago, such as 30d."`
}

// TransformSchema implements huma.SchemaTransformer.
func (bulkFilter) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	for _, field := range apitypes.FilterFields {
		schema.Properties[field.Name] = filterSchema(field)
	}
	return schema
}

// UnmarshalJSON implements json.Unmarshaler.
func (b *bulkFilter) UnmarshalJSON(data []byte) error {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	if b.texts == nil {
		b.texts = filterTexts{}
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if err := b.readMember(key, members[key]); err != nil {
			return err
		}
	}
	return nil
}

// readMember takes a key in any letter case, as encoding/json does in the rest of the body.
func (b *bulkFilter) readMember(key string, data json.RawMessage) error {
	if strings.EqualFold(key, "older_than") {
		return readText("older_than", data, &b.OlderThan)
	}
	i := slices.IndexFunc(apitypes.FilterFields, func(field apitypes.FilterField) bool { return strings.EqualFold(field.Name, key) })
	if i < 0 {
		return fmt.Errorf("unknown key %q", key)
	}
	field := apitypes.FilterFields[i]
	if field.Type == apitypes.FilterChoices {
		choices, err := readChoices(field.Name, data)
		b.texts[field.Name] = choices
		return err
	}
	var text string
	if err := readText(field.Name, data, &text); err != nil {
		return err
	}
	if text != "" {
		b.texts[field.Name] = []string{text}
	}
	return nil
}

func readText(key string, data json.RawMessage, text *string) error {
	err := json.Unmarshal(data, text)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return errors.New(wrongType(key, mismatch))
	}
	return err
}

// readChoices reads a list, or one choice alone.
func readChoices(key string, data json.RawMessage) ([]string, error) {
	if data[0] == '"' {
		data = []byte("[" + string(data) + "]")
	}
	var choices []string
	if json.Unmarshal(data, &choices) != nil {
		return nil, fmt.Errorf("filter.%[1]s must be a %[1]s or a list of them", key)
	}
	return choices, nil
}
