package runs

import (
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

// The fields of a filter that the console draws in a way of their own.
const (
	workflowField = "workflow"
	statusField   = "status"
)

// filterForm is a filter as it was typed.
type filterForm struct {
	// typed has a text under the name of each of apitypes.FilterFields.
	typed map[string]string
	// zone is that of its times.
	zone *time.Location
}

func readFilter(r *page.Request, zone *time.Location) filterForm {
	form := filterForm{typed: map[string]string{}, zone: zone}
	for _, field := range apitypes.FilterFields {
		form.typed[field.Name] = r.Field(field.Name)
	}
	return form
}

// pairs returns each field's name and text, as page.With takes them.
func (f filterForm) pairs() []string {
	var pairs []string
	for _, field := range apitypes.FilterFields {
		pairs = append(pairs, field.Name, f.typed[field.Name])
	}
	return pairs
}

func (f filterForm) filter() (apitypes.RunFilter, error) {
	var filter apitypes.RunFilter
	for _, field := range apitypes.FilterFields {
		text := f.typed[field.Name]
		if text == "" {
			continue
		}
		if err := field.Read(&filter, text, apitypes.TimesIn(f.zone)); err != nil {
			return filter, problem.BadRequest("%v", err)
		}
	}
	return filter, nil
}

// namesZone says whether the field is the form's first time, whose label names the zone for all of them.
func namesZone(field apitypes.FilterField) bool {
	first := slices.IndexFunc(apitypes.FilterFields, func(f apitypes.FilterField) bool { return f.Type == apitypes.FilterTime })
	return field.Name == apitypes.FilterFields[first].Name
}

// writtenTime reads what the Write of a time's field returned, which always parses.
func writtenTime(text string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, text)
	return t
}
