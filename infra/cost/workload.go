package main

import (
	"fmt"
	"strings"
	"time"
)

// sleep is how long the sleeper waits.
const sleep = 72 * time.Hour

// workload is a workflow with default settings, each of whose steps posts what the one before got.
type workload struct {
	name  string
	steps int
	// sleeps puts a wait after the first step.
	sleeps bool
}

var (
	chain   = workload{name: "order-chain", steps: 5}
	sleeper = workload{name: "order-sleeper", steps: 2, sleeps: true}
)

func (w workload) document(url string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: %s\ntrigger: {webhook: {}}\nsteps:\n", w.name)
	data := "trigger.body"
	for i, id := range []string{"reserve", "charge", "invoice", "pack", "ship"}[:w.steps] {
		fmt.Fprintf(&text, "  - {id: %s, http: {url: %s/v1/%[1]s, json: '${{ %[3]s }}'}}\n", id, url, data)
		data = "steps." + id + ".output.body"
		if w.sleeps && i == 0 {
			fmt.Fprintf(&text, "  - {id: pause, wait: {for: %s}}\n", sleep)
		}
	}
	return text.String()
}
