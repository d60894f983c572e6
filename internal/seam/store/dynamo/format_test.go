package dynamo

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"bide/internal/seam/store"
)

func TestTheStoredFormatStaysAsItIs(t *testing.T) {
	at := time.UnixMilli(1_900_000_000_123)
	key := store.Key{Partition: "run/1", Sort: "head"}
	r := itemRow(store.Item{Key: key, Version: 7, Value: make([]byte, maxInlineBytes+1), Due: at, Expires: at, Sweeps: 2, Groups: [store.Indexes]string{3: "g"}})
	got := fmt.Sprintln(len(r), r.text("pk"), r.text("sk"), r.number("n"), r["o"] != nil, r.text("ds"), r.text("dt"),
		r.number("w"), r.number("x"), r.number("ttl"), r.text("g3"), *objectKey(key, 7))
	if want := "10 run/1 head 7 true 1 800001ba60d3387brun/1 2 1900000000123 1900000001 g#1 915bbfdc056f8673cb82a29f9fbbdcfa/0000000000000007\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestAnObjectIsTaggedForTheFirstRuleThatOutlastsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const day = 24 * time.Hour
		for life, want := range map[time.Duration]string{
			-day: "ttl-days=8", 8 * day: "ttl-days=8", 8*day + 1: "ttl-days=31", 99 * day: "ttl-days=100", 400 * day: "ttl-days=400", 401 * day: "",
		} {
			if got := aws.ToString(tagging(time.Now().Add(life))); got != want {
				t.Errorf("%v: got %q, want %q", life, got, want)
			}
		}
		if tag := tagging(time.Time{}); tag != nil {
			t.Errorf("without Expires: got %q", *tag)
		}
	})
}

func TestAValueIsCompressedOnlyWhereThatSavesAUnit(t *testing.T) {
	noise := make([]byte, 3000)
	_, _ = rand.Read(noise)
	for _, c := range []struct {
		value    []byte
		deflated bool
	}{
		{bytes.Repeat([]byte("a"), 900), false},
		{bytes.Repeat([]byte("a"), 1020), true},
		{noise, false},
		{append(noise[:1500:1500], noise[:1500]...), true},
	} {
		r := itemRow(store.Item{Key: store.Key{Partition: "p", Sort: "s"}, Value: c.value})
		item, err := r.item()
		if deflated := r[attrDeflated] != nil; err != nil || deflated != c.deflated || !bytes.Equal(item.Value, c.value) {
			t.Errorf("%d bytes: compressed %t, read back %d bytes, %v", len(c.value), deflated, len(item.Value), err)
		}
	}
}
