package emulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"bide/internal/seam/wake"
)

// Faults says what share of the functions' calls go wrong, in each of the ways that they do on AWS.
type Faults struct {
	// Seed fixes the sequence of random numbers. Which call gets which of them depends on timing.
	Seed uint64
	// Throttle refuses any call, and Conflict a write to the table as one that raced a transaction.
	Throttle, Conflict float64
	// LostAnswer drops the connection after a call that changes Bide's store or timers was made.
	LostAnswer float64
	// Kill ends a worker just before or just after one of its writes to the table.
	Kill float64
	// IndexLag is how far the table's indexes are behind.
	IndexLag time.Duration
}

// Kill is the death of a worker by Faults.Kill.
type Kill struct {
	At time.Time
	// Wake is what the worker had been invoked for.
	Wake wake.Wake
}

type fault string

const (
	throttled    fault = "throttled"
	conflicted   fault = "conflicted"
	answerLost   fault = "answer lost"
	killedBefore fault = "killed before a write"
	killedAfter  fault = "killed after a write"
)

// trouble picks the fault for each call at random, and counts those that it has picked.
type trouble struct {
	Faults
	indexes lateIndexes

	mu     sync.Mutex
	dice   *rand.Rand
	struck map[string]int
	kills  []Kill
}

func newTrouble(f Faults) *trouble {
	return &trouble{Faults: f, indexes: lateIndexes{lag: f.IndexLag}, dice: rand.New(rand.NewPCG(f.Seed, 0)), struck: map[string]int{}}
}

// Struck counts the faults so far, by kind.
func (s *Stack) Struck() map[string]int {
	t := s.watcher.trouble
	t.mu.Lock()
	defer t.mu.Unlock()
	struck := maps.Clone(t.struck)
	struck["late index"] = int(t.indexes.late.Load())
	return struck
}

// Kills lists the workers that Faults.Kill has ended, oldest first.
func (s *Stack) Kills() []Kill {
	t := s.watcher.trouble
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.kills)
}

var (
	tableWrites = []string{"PutItem", "DeleteItem", transactWrite}
	otherWrites = []string{"PutObject", "DeleteObject", "StartExecution", "StopExecution", "CreateSchedule", "DeleteSchedule", "PutParameter", "DeleteParameter"}
)

// pick returns "" for a call that goes well.
func (t *trouble) pick(call Call, alreadyMade bool) fault {
	_, canThrottle := throttles[call.Service]
	writesTable := slices.Contains(tableWrites, call.Operation)
	// No transaction touches the store's notes of loose objects, so none can be in their way.
	isNote := bytes.Contains(call.Body, []byte(`"S":"#loose/`))
	kills := writesTable && call.Caller == workerLabel
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, chance := range []struct {
		fault   fault
		share   float64
		applies bool
	}{
		{throttled, t.Throttle, canThrottle},
		{conflicted, t.Conflict, writesTable && !alreadyMade && !isNote},
		{answerLost, t.LostAnswer, writesTable || slices.Contains(otherWrites, call.Operation) || call.Service == "lambda"},
		{killedBefore, t.Kill / 2, kills},
		{killedAfter, t.Kill / 2, kills},
	} {
		if chance.applies && t.dice.Float64() < chance.share {
			t.struck[string(chance.fault)]++
			return chance.fault
		}
	}
	return ""
}

// throttles has each service's own way to say so.
var throttles = map[string]struct {
	status int
	code   string
}{
	"dynamodb":  {http.StatusBadRequest, "ThrottlingException"},
	"s3":        {http.StatusServiceUnavailable, "SlowDown"},
	"lambda":    {http.StatusTooManyRequests, "TooManyRequestsException"},
	"states":    {http.StatusBadRequest, "ThrottlingException"},
	"scheduler": {http.StatusTooManyRequests, "ThrottlingException"},
	"ssm":       {http.StatusBadRequest, "ThrottlingException"},
}

var errInjected = errors.New("injected by the emulator")

// strikeBefore reports whether the fault keeps the call from being made.
func (w *watcher) strikeBefore(f fault, call Call, r *http.Request, answer http.ResponseWriter) bool {
	throttle := throttles[call.Service]
	switch {
	case f == killedBefore:
		w.kill(r)
	case f == throttled && call.Service == "s3":
		http.Error(answer, "<Error><Code>"+throttle.code+"</Code></Error>", throttle.status)
	case f == throttled:
		refuse(answer, throttle.status, throttle.code, errInjected)
	case f == conflicted && call.Operation == transactWrite:
		cancelTransaction(call, answer)
	case f == conflicted:
		refuse(answer, http.StatusBadRequest, "TransactionConflictException", errInjected)
	default:
		return false
	}
	return true
}

func (w *watcher) strikeAfter(f fault, r *http.Request) {
	if f == killedAfter {
		w.kill(r)
	}
	if f == answerLost {
		panic(http.ErrAbortHandler)
	}
}

// cancelTransaction answers as DynamoDB does when the last item is in another transaction.
func cancelTransaction(call Call, answer http.ResponseWriter) {
	var request struct{ TransactItems []struct{} }
	_ = json.Unmarshal(call.Body, &request) // The SDK wrote it.
	reasons := slices.Repeat([]map[string]string{{"Code": "None"}}, len(request.TransactItems)-1)
	answer.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(answer).Encode(map[string]any{ // It is written to memory.
		"__type":              "com.amazonaws.dynamodb.v20120810#TransactionCanceledException",
		"CancellationReasons": append(reasons, map[string]string{"Code": "TransactionConflict"}),
	})
}

// kill ends the worker that made the request, whose session token is its sandbox's address.
func (w *watcher) kill(r *http.Request) {
	kill := Kill{At: time.Now()}
	w.trouble.mu.Lock()
	defer w.trouble.mu.Unlock()
	event := w.lambda.labelled(workerLabel).killAt(r.Header.Get("X-Amz-Security-Token"))
	if json.Unmarshal(event, &kill.Wake) == nil {
		w.trouble.kills = append(w.trouble.kills, kill)
	}
}

// killAt kills the bootstrap in the busy sandbox at that address, and returns its event.
func (p *pool) killAt(address string) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	for s := range p.busy {
		if s.address == address && s.kill() {
			delete(p.busy, s)
			return *s.event.Load()
		}
	}
	return nil
}
