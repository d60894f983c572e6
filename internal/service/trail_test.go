package service_test

import (
	"slices"
	"testing"
	"time"

	"bide/internal/service/caller"
)

func TestTheAuditTrailIsNewestFirstAndHidesWhatHasExpired(t *testing.T) {
	d, ctx := openDesk(t), caller.WithName(t.Context(), "ada")
	for _, name := range []string{"OLD", "A", "B", "C"} {
		if err := d.Vars.Set(ctx, name, "x"); err != nil {
			t.Fatal(err)
		}
		d.now = d.now.Add(101 * 24 * time.Hour)
	}
	var got []string
	for after := ""; ; {
		list, err := d.Trail.List(ctx, after, 2)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range list.Items {
			got = append(got, entry.Actor+" "+entry.Action+" "+entry.Subject)
		}
		if after = list.Next; after == "" {
			break
		}
	}
	if want := []string{"ada var.set C", "ada var.set B", "ada var.set A"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
