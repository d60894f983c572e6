package service_test

import (
	"fmt"
	"slices"
	"testing"

	"bide/internal/core/workflow"
)

func TestRecordsAreListedOnceEachByTypeAndWithoutTheDeleted(t *testing.T) {
	d, ctx := openDesk(t), t.Context()
	keys := []workflow.RecordKey{{Type: "contact", ID: "gone"}, {Type: "\uac00", ID: "1"}}
	var contacts []string
	for i := 249; i >= 0; i-- {
		keys = append(keys, workflow.RecordKey{Type: "contact", ID: fmt.Sprintf("eu/%03d", i)})
		contacts = append(contacts, keys[len(keys)-1].String())
	}
	for _, key := range keys {
		if _, err := d.Records.Patch(ctx, key, map[string]any{}); err != nil {
			t.Fatal(err)
		}
	}
	if err := d.Records.Delete(ctx, keys[0]); err != nil {
		t.Fatal(err)
	}
	for recordType, want := range map[string][]string{
		"contact": contacts, "": append([]string{"\uac00/1"}, contacts...), "none": nil,
		"\u1100\u1161": {"\uac00/1"}, // the same syllable, saved as its letters
	} {
		var got []string
		for after := ""; ; {
			list, err := d.Records.List(ctx, recordType, after, 120)
			if err != nil || len(list.Items) > 120 {
				t.Fatalf("%d items, %v", len(list.Items), err)
			}
			for _, entry := range list.Items {
				got = append(got, entry.Key)
			}
			if after = list.Next; after == "" {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("type %q has %d keys, want %d: %.5q", recordType, len(got), len(want), got)
		}
	}
}
