package apitypes

import (
	"reflect"
	"slices"
	"testing"
	"time"
)

func TestEachFieldOfARunFilterIsDeclaredOnceAndWritesWhatItRead(t *testing.T) {
	var filter RunFilter
	for _, field := range FilterFields {
		if written := field.Write(filter); len(written) > 0 {
			t.Errorf("%s is %q before it is read, so it shares its place with another field", field.Name, written)
		}
		texts := []string{"some-" + field.Name}
		switch field.Type {
		case FilterChoices:
			texts = field.Options
		case FilterTime:
			texts = []string{"2027-03-01T09:30:00.123Z"}
		default:
		}
		for _, text := range texts {
			if err := field.Read(&filter, text, TimesIn(time.UTC)); err != nil {
				t.Fatalf("%s: %v", field.Name, err)
			}
		}
		if written := field.Write(filter); !slices.Equal(written, texts) {
			t.Errorf("%s read %q and wrote %q", field.Name, texts, written)
		}
	}
	for field, value := range reflect.ValueOf(filter).Fields() {
		if value.IsZero() {
			t.Errorf("RunFilter.%s is not in FilterFields", field.Name)
		}
	}
}
