//go:build aws

package dynamo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bide/internal/seam/store"
)

func member(partition, group string) store.Write {
	return store.Put(store.Item{Key: store.Key{Partition: partition, Sort: "s"}, Groups: [store.Indexes]string{group}})
}

func (r *rig) wantPage(limit int, want, next string) {
	r.Helper()
	page, err := r.store.List(r.Context(), store.Listing{Group: "g", Limit: limit})
	r.must(err)
	var got string
	for _, item := range page.Items {
		got += item.Partition
	}
	if got != want || page.Next != next {
		r.Errorf("got %q and next %q, want %q and %q", got, page.Next, want, next)
	}
}

func TestAListingAsksAgainForUnprocessedKeys(t *testing.T) {
	r := newRig(t)
	r.commit(member("a", "g"), member("b", "g"), member("c", "g"))
	r.inject("BatchGetItem", answer(http.StatusOK, fmt.Sprintf(`{
		"Responses": {%[1]q: [{"pk":{"S":"b"},"sk":{"S":"s"},"n":{"N":"1"},"g0":{"S":"g#0"}}]},
		"UnprocessedKeys": {%[1]q: {"Keys": [{"pk":{"S":"a"},"sk":{"S":"s"}}, {"pk":{"S":"c"},"sk":{"S":"s"}}]}}}`, *r.store.table)))
	r.wantPage(9, "cba", "")
}

func TestAListingLeavesOutWhatALateIndexStillShows(t *testing.T) {
	r := newRig(t)
	r.commit(member("a", "g"), member("b", "g"), member("c", "g"), member("d", "g"))
	r.inject("BatchGetItem", r.overtaken(member("b", "other"), store.Delete(member("d", "").Key)))
	r.wantPage(3, "c", "b")
}

func TestAPageOfTheDueIndexSkipsTheEarlierEntriesOfItsMillisecond(t *testing.T) {
	r, at := newRig(t), time.UnixMilli(1_900_000_000_000).UTC()
	entry := func(n int) store.DueEntry {
		return store.DueEntry{At: at, Key: store.Key{Partition: fmt.Sprintf("run/%03d", n), Sort: "s"}}
	}
	var writes []store.Write
	for n := range 300 {
		writes = append(writes, store.Put(store.Item{Key: entry(n).Key, Due: at}).WrittenAhead())
	}
	r.commit(writes...)
	var read atomic.Int64
	r.inject("Query", slices.Repeat([]fault{func(_ *http.Request, forward func() (*http.Response, error)) (*http.Response, error) {
		response, err := forward()
		r.must(err)
		body, err := io.ReadAll(response.Body)
		r.must(errors.Join(err, response.Body.Close()))
		var page struct{ Count int64 }
		r.must(json.Unmarshal(body, &page))
		read.Add(page.Count)
		return answer(http.StatusOK, string(body))(nil, nil)
	}}, dueShards)...)
	entries, err := r.store.Due(t.Context(), entry(150), at, 1)
	if err != nil || !slices.Equal(entries, []store.DueEntry{entry(151)}) || read.Load() > 3*dueShards || len(r.calls) != dueShards {
		t.Errorf("got %v, %v, from %d rows in %d calls", entries, err, read.Load(), len(r.calls))
	}
}

// moto returns the entries of one place in key order, which DynamoDB does not promise.
func TestEntriesOfOnePartitionAndMillisecondMayComeInAnyOrder(t *testing.T) {
	r := newRig(t)
	shard := []string{"1 z", "1 y", "1 x", "1 w", "1 v", "1 b", "1 a", "2 c"}
	r.inject("Query", slices.Repeat([]fault{func(request *http.Request, _ func() (*http.Response, error)) (*http.Response, error) {
		var query struct {
			Limit                                        int
			ExclusiveStartKey, ExpressionAttributeValues map[string]struct{ S string }
		}
		r.must(json.NewDecoder(request.Body).Decode(&query))
		if query.ExpressionAttributeValues[":shard"].S != "0" {
			return answer(http.StatusOK, "{}")(request, nil)
		}
		start := 1 + slices.IndexFunc(shard, func(entry string) bool { return entry[2:] == query.ExclusiveStartKey["sk"].S })
		var rows []string
		for _, entry := range shard[start:min(start+query.Limit, len(shard))] {
			rows = append(rows, fmt.Sprintf(`{"dt":{"S":"800000000000000%sp"},"pk":{"S":"p"},"sk":{"S":%q}}`, entry[:1], entry[2:]))
		}
		return answer(http.StatusOK, `{"Items":[`+strings.Join(rows, ",")+`],"LastEvaluatedKey":`+rows[len(rows)-1]+`}`)(request, nil)
	}}, dueShards+1)...)
	entries, err := r.store.Due(t.Context(), store.DueEntry{}, time.Now(), 2)
	if err != nil || len(entries) != 2 || entries[0].Key.Sort != "a" || entries[1].Key.Sort != "b" {
		t.Errorf("got %v, %v", entries, err)
	}
}
