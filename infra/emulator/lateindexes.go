package emulator

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// lateIndexes makes moto's indexes lag as DynamoDB's may. An entry shows only once it is
// older than the lag, and a query that was just made gets its old answer, with entries that have gone since.
type lateIndexes struct {
	lag  time.Duration
	late atomic.Int64

	mu sync.Mutex
	// since is when each attribute of an item took its value, and answers holds the last answer to each query.
	since   map[attribute]timed
	answers map[string]timed
}

type attribute struct{ partition, sort, name string }

type timed struct {
	value string
	at    time.Time
}

// textItem is the attributes of an item that are text, as all keys are.
type textItem map[string]struct{ S string }

func (i textItem) attribute(name string) attribute { return attribute{i["pk"].S, i["sk"].S, name} }

// delay notes a write, or changes the answer to a query of an index.
func (l *lateIndexes) delay(call Call, answer *httptest.ResponseRecorder) {
	var request struct {
		IndexName     string
		Item          textItem
		TransactItems []struct{ Put struct{ Item textItem } }
	}
	if l.lag == 0 || call.Service != "dynamodb" || call.Status != http.StatusOK || json.Unmarshal(call.Body, &request) != nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.since == nil {
		l.since = map[attribute]timed{}
		l.answers = map[string]timed{}
	}
	l.note(request.Item)
	for _, action := range request.TransactItems {
		l.note(action.Put.Item)
	}
	if request.IndexName == "" {
		return
	}
	old := l.answers[string(call.Body)]
	if time.Since(old.at) >= l.lag {
		old = timed{l.withoutNewEntries(call.Answer), time.Now()}
		l.answers[string(call.Body)] = old
	}
	answer.Header().Del("Content-Length")
	answer.Header().Del("X-Amz-Crc32")
	answer.Body.Reset()
	answer.Body.WriteString(old.value)
}

func (l *lateIndexes) note(item textItem) {
	for name, value := range item {
		if a := item.attribute(name); l.since[a].value != value.S {
			l.since[a] = timed{value.S, time.Now()}
		}
	}
}

func (l *lateIndexes) withoutNewEntries(answer []byte) string {
	var page struct {
		Items            []textItem
		LastEvaluatedKey textItem `json:",omitempty"`
	}
	_ = json.Unmarshal(answer, &page) // moto wrote it.
	page.Items = slices.DeleteFunc(page.Items, func(entry textItem) bool {
		for name := range entry {
			if time.Since(l.since[entry.attribute(name)].at) < l.lag {
				l.late.Add(1)
				return true
			}
		}
		return false
	})
	text, _ := json.Marshal(page) // It has only text.
	return string(text)
}
