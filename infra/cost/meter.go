package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"bide/infra/emulator"
)

// meter counts the calls and log lines of the functions that a run passes through.
type meter struct {
	mu      sync.Mutex
	table   *table
	usage   usage
	running int
	err     error
}

func (m *meter) with(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

func isMetered(function string) bool { return function == "trigger" || function == "worker" }

func (m *meter) observe(call emulator.Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if call.Service == "dynamodb" && (isMetered(call.Caller) || strings.Contains("PutItem TransactWriteItems", call.Operation)) {
		// The writes of others are followed for the items' sizes, and not billed.
		used := m.table.used
		if !isMetered(call.Caller) {
			m.table.used = map[partition]units{}
		}
		m.err = errors.Join(m.err, m.table.bill(call.Operation, call.Body, call.Answer, call.Status == http.StatusOK))
		m.table.used = used
	}
	if !isMetered(call.Caller) {
		return
	}
	m.usage.calls[call.Caller+" "+call.Operation]++
	if call.Caller == "worker" {
		m.usage.workerCalls++
	}
	switch call.Service {
	case "scheduler":
		m.usage.schedules++
	case "dynamodb", "lambda", "states", "ssm": // billed by units, invocations and transitions, or free
	default:
		m.err = errors.Join(m.err, fmt.Errorf("%s of %s has no price here", call.Operation, call.Service))
	}
}

// Write takes one line of the stack's log. Lambda's own lines count too, and tell of the invocations.
func (m *meter) Write(line []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	function, text, _ := strings.Cut(string(line), ": ")
	if !isMetered(function) {
		return len(line), nil
	}
	m.usage.logBytes += len(text) + logEventOverhead
	word, _, _ := strings.Cut(text, " ")
	switch {
	case word == "REPORT":
		m.running--
	case word == "START" && function == "worker":
		m.running++
		m.usage.workers++
	case word == "START":
		m.running++
		m.usage.triggers++
	}
	return len(line), nil
}

// take returns the usage since it was last taken.
func (m *meter) take() (usage, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	u := m.usage
	for p, used := range m.table.used {
		sum := &u.table
		if p.index != "" {
			sum = &u.indexes
		}
		sum.read += used.read
		sum.write += used.write
	}
	m.usage = usage{calls: map[string]int{}}
	m.table.used = map[partition]units{}
	return u, m.err
}
