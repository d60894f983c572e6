package service_test

import (
	"context"
	"fmt"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

type noWakes struct{}

func (noWakes) Arm(context.Context, wake.Wake) error    { return nil }
func (noWakes) Disarm(context.Context, wake.Wake) error { return nil }

// BenchmarkBusEvent admits the run of the one workflow, among many, whose pattern has the event's source.
func BenchmarkBusEvent(b *testing.B) {
	for _, workflows := range []int{10, 1000} {
		b.Run(fmt.Sprint("workflows=", workflows), func(b *testing.B) {
			disk, err := pebble.OpenInMemory()
			if err != nil {
				b.Fatal(err)
			}
			defer disk.Close()
			svc := service.New(service.Config{Store: disk, Waker: noWakes{}})
			for i := range workflows {
				w, _, err := workflow.Parse("w", fmt.Appendf(nil, "name: w%d\ntrigger: {event: {pattern: {source: [shop.%[1]d]}}}\nsteps: [{id: a, set: 1}]", i))
				if err == nil {
					_, err = svc.Workflows.Apply(b.Context(), w, apitypes.ApplyOptions{})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			event := map[string]any{"source": "shop.7", "detail-type": "Order placed", "detail": map[string]any{"total": 49.9}}
			for b.Loop() {
				if runs, err := svc.Bus.Send(b.Context(), event); err != nil || len(runs) != 1 {
					b.Fatal(runs, err)
				}
			}
		})
	}
}
