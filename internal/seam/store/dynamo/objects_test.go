//go:build aws

package dynamo

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/internal/seam/store"
)

func TestTheObjectOfAReplacedOrDeletedItemIsDeleted(t *testing.T) {
	r := newRig(t)
	for _, w := range []store.Write{put("a", small), put("a", large), store.Delete(key("a"))} {
		for _, conditional := range []bool{false, true} {
			for _, beside := range [][]store.Write{nil, {put("b", small)}} {
				w.Conditional, w.Expect = conditional, r.commit(put("a", large))
				r.must(r.try(append(beside, w)...))
				r.wantObjects(len(w.Value) / len(large))
			}
		}
	}
	if left := r.notes(); len(left) > 0 {
		t.Errorf("%d notes are left", len(left))
	}
}

func TestAnObjectThatAppearsDuringACommitIsDeletedToo(t *testing.T) {
	r := newRig(t)
	r.inject("PutItem", r.overtaken(put("a", large)), r.overtaken(), r.overtaken(put("a", large)))
	r.must(r.try(put("a", small)))
	r.wantValue("a", small)
	r.wantObjects(0)
}

func TestAFailedCommitDeletesItsOwnObjectsAndNoOthers(t *testing.T) {
	r := newRig(t)
	version := r.commit(put("a", large))
	if err := r.try(put("a", large).If(version), put("b", large).If(7)); !errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v", err)
	}
	r.inject(transact, refusal("AccessDeniedException"))
	wantUnknownOutcome(t, r.try(put("b", large)))
	r.inject(http.MethodPut, answer(http.StatusForbidden, ""))
	wantUnknownOutcome(t, r.try(put("b", large), put("c", large)))
	r.must(r.try(store.Check(key("a"), version), put("b", small)))
	r.wantValue("a", large)
	r.wantObjects(1)
}

func TestALostAnswerLeavesExactlyTheObjectsInUse(t *testing.T) {
	r := newRig(t)
	version := r.commit(put("a", large))
	r.inject("DeleteItem", r.overtaken(), r.lostAnswer())
	wantUnknownOutcome(t, r.try(store.Delete(key("a")).If(version)))
	r.wantObjects(0)

	r.inject(transact, answer(http.StatusInternalServerError, "{}"), cancellation("TransactionConflict"), r.overtaken(put("a", small)))
	wantUnknownOutcome(t, r.try(put("a", large).If(store.Absent)))
	r.wantObjects(0)

	r.inject(transact, r.lostAnswer(), refusal("AccessDeniedException"))
	wantUnknownOutcome(t, r.try(put("a", large)))
	r.wantValue("a", large)
}

func TestARetryKeepsTheObjectOfALaterCommit(t *testing.T) {
	r := newRig(t)
	r.inject(transact, r.lostAnswer(put("b", large)))
	r.must(r.try(put("a", small).If(store.Absent), put("b", small)))
	r.wantValue("b", large)
}

func TestAReaderWhoseObjectIsDeletedReadsAgain(t *testing.T) {
	r := newRig(t)
	r.commit(put("a", large), put("b", large), put("c", small))
	r.inject(http.MethodGet, r.overtaken(put("a", small)))
	if item, err := r.store.Get(t.Context(), key("a")); err != nil || string(item.Value) != string(small) {
		t.Errorf("got %.20q, %v", item.Value, err)
	}
	r.inject(http.MethodGet, r.overtaken(store.Delete(key("b"))))
	if items, err := r.store.Range(t.Context(), store.Range{Partition: "p", Limit: 2}); err != nil || len(items) != 2 || items[1].Sort != "c" {
		t.Errorf("got %d items, %v", len(items), err)
	}
}

func TestAMissingObjectIsAnErrorUnlessItsItemHasExpired(t *testing.T) {
	r := newRig(t)
	expired := put("expired", large)
	expired.Expires = time.Now().Add(-time.Hour)
	version := r.commit(expired, put("kept", large))
	objects := r.other.objects
	tags, err := objects.s3.GetObjectTagging(t.Context(), &s3.GetObjectTaggingInput{Bucket: objects.bucket, Key: objectKey(expired.Key, version)})
	r.must(err)
	if len(tags.TagSet) != 1 || *tags.TagSet[0].Key != "ttl-days" || *tags.TagSet[0].Value != "8" {
		t.Errorf("got the tags %v", tags.TagSet)
	}
	r.must(objects.discard(t.Context(), expired.Key, version))
	r.must(objects.discard(t.Context(), key("kept"), version))

	if _, err := r.store.Get(t.Context(), expired.Key); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("expired: got %v", err)
	}
	if _, err := r.store.Get(t.Context(), key("kept")); err == nil || !strings.Contains(err.Error(), "is missing") {
		t.Errorf("kept: got %v", err)
	}
}

func TestObjectsThatACommitCouldNotDeleteGoAfterAnHour(t *testing.T) {
	r := newRig(t)
	r.commit(put("replaced", large))
	r.inject(http.MethodDelete, answer(http.StatusForbidden, ""))
	r.must(r.try(put("replaced", small)))
	r.inject(transact, answer(http.StatusInternalServerError, "{}"), refusal("AccessDeniedException"))
	wantUnknownOutcome(t, r.try(put("never stored", large)))
	r.inject(transact, r.lostAnswer(), refusal("AccessDeniedException"))
	wantUnknownOutcome(t, r.try(put("stored", large)))

	r.must(r.other.DeleteLooseObjects(t.Context()))
	r.wantObjects(3)
	for _, note := range r.notes() {
		note[attrNotedAt] = number(time.Now().Add(-looseFor).UnixMilli())
		_, err := r.other.db.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: r.other.table, Item: note})
		r.must(err)
	}
	r.must(r.other.DeleteLooseObjects(t.Context()))
	r.wantObjects(1)
	r.wantValue("stored", large)
	if left := r.notes(); len(left) > 0 {
		t.Errorf("%d notes are left", len(left))
	}
}

func (r *rig) notes() (notes []row) {
	r.Helper()
	out, err := r.other.db.Scan(r.Context(), &dynamodb.ScanInput{TableName: r.other.table})
	r.must(err)
	for _, item := range out.Items {
		if item[attrNotedAt] != nil {
			notes = append(notes, item)
		}
	}
	return notes
}
