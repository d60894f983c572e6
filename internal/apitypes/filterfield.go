package apitypes

import (
	"time"

	"bide/internal/base/times"
)

// FilterField declares one field of a RunFilter.
type FilterField struct {
	// Name is that of the query parameter, the key and the form's field. The flag has it with "-" for "_".
	Name string
	// Label is the console's name for it. SummaryLabel, if set, takes its place on the page of a bulk job.
	Label        string
	SummaryLabel string
	// Help is for the OpenAPI document.
	Help string
	// FlagHelp is for the CLI, and names the flag's value in backquotes.
	FlagHelp string
	// FlagTakesAge lets the flag of a time also take a duration, which means that long ago.
	FlagTakesAge bool
	FilterValue
}

// FilterType is the kind of value that a field holds.
type FilterType int

// The types of a filter's fields.
const (
	// FilterName is a name or an id, in which letter case matters.
	FilterName FilterType = iota
	FilterText
	// FilterChoices is any number of the field's Options.
	FilterChoices
	FilterTime
)

// FilterValue is a field's type, and how its value is read from text and written as text.
type FilterValue struct {
	Type    FilterType
	Options []string
	// Read sets the field, or adds one more choice to it. Only a time can fail: RunFilter.Check refuses a wrong choice.
	Read func(f *RunFilter, text string, parseTime TimeParser) error
	// Write returns the texts from which Read would make the field again. An unset field has none, and only choices have several.
	Write func(f RunFilter) []string
}

// TimeParser reads a time. Each way into Bide brings its own, since they differ in their zone and in what they count from.
type TimeParser func(text string) (time.Time, error)

// TimesIn returns a parser that takes a time without an offset to be in the zone.
func TimesIn(zone *time.Location) TimeParser {
	return func(text string) (time.Time, error) { return times.ParseTime(text, zone) }
}

func textIn(field func(*RunFilter) *string) FilterValue {
	return FilterValue{
		Type: FilterText,
		Read: func(f *RunFilter, text string, _ TimeParser) error {
			*field(f) = text
			return nil
		},
		Write: func(f RunFilter) []string {
			if text := *field(&f); text != "" {
				return []string{text}
			}
			return nil
		},
	}
}

func nameIn(field func(*RunFilter) *string) FilterValue {
	value := textIn(field)
	value.Type = FilterName
	return value
}

func choicesIn[T ~string](options []T, field func(*RunFilter) *[]T) FilterValue {
	return FilterValue{
		Type:    FilterChoices,
		Options: spelled(options),
		Read: func(f *RunFilter, text string, _ TimeParser) error {
			*field(f) = append(*field(f), T(text))
			return nil
		},
		Write: func(f RunFilter) []string { return spelled(*field(&f)) },
	}
}

func timeIn(field func(*RunFilter) *time.Time) FilterValue {
	return FilterValue{
		Type: FilterTime,
		Read: func(f *RunFilter, text string, parseTime TimeParser) error {
			t, err := parseTime(text)
			if err != nil {
				return err
			}
			*field(f) = t
			return nil
		},
		Write: func(f RunFilter) []string {
			if t := *field(&f); !t.IsZero() {
				return []string{t.Format(time.RFC3339Nano)}
			}
			return nil
		},
	}
}

func spelled[T ~string](words []T) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return texts
}
