//go:build aws

package dynamo

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"testing"

	"bide/internal/seam/store"
	"bide/internal/seam/store/storetest"
)

const transact = "TransactWriteItems"

func TestConforms(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return newRig(t).other })
}

func wantUnknownOutcome(t *testing.T, err error) {
	t.Helper()
	if err == nil || errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v, want an error that is no conflict", err)
	}
}

func TestOnlySeveralAtomicWritesPayForATransaction(t *testing.T) {
	r := newRig(t)
	r.must(r.try(put("a", small).If(store.Absent)))
	r.wantCalls("PutItem")
	r.must(r.try(put("b", small), store.Delete(key("a")).WrittenAhead()))
	r.wantCalls("DeleteItem", "PutItem")
	r.must(r.try(store.Check(key("a"), store.Absent)))
	r.wantCalls("GetItem")
	r.must(r.try(put("a", small), put("b", small), put("c", small).WrittenAhead()))
	r.wantCalls("PutItem", transact)
}

func TestContentionAndThrottlingAreRetried(t *testing.T) {
	r := newRig(t)
	r.inject("PutItem", refusal("TransactionConflictException"), refusal("ThrottlingException"), refusal("ProvisionedThroughputExceededException"))
	r.must(r.try(put("a", small).If(store.Absent)))
	r.inject(transact, cancellation("None", "TransactionConflict"), cancellation("ThrottlingError", "ProvisionedThroughputExceeded"))
	r.must(r.try(put("b", small), put("c", small)))
	r.wantValue("a", small)
	r.wantValue("c", small)
}

func TestAFailedConditionAfterRefusalsIsAConflict(t *testing.T) {
	r := newRig(t)
	r.inject("PutItem", refusal("ThrottlingException"), refusal("TransactionConflictException"))
	r.inject(transact, cancellation("TransactionConflict", "ConditionalCheckFailed"))
	for _, err := range []error{r.try(put("a", small).If(7)), r.try(put("a", small), put("b", small).If(7))} {
		if !errors.Is(err, store.ErrConflict) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOtherRefusalsAndEndlessContentionAreNoConflicts(t *testing.T) {
	r := newRig(t)
	r.inject(transact, cancellation("TransactionConflict", "ValidationError"))
	wantUnknownOutcome(t, r.try(put("a", small), put("b", small)))
	r.wantCalls(transact)
	r.inject("PutItem", slices.Repeat([]fault{refusal("TransactionConflictException")}, maxAttempts)...)
	wantUnknownOutcome(t, r.try(put("a", small)))
}

func TestAWriteWhoseAnswerWasLostSucceeds(t *testing.T) {
	r := newRig(t)
	r.inject("PutItem", r.lostAnswer())
	version, err := r.store.Commit(t.Context(), put("a", small).If(store.Absent))
	r.must(err)
	r.inject(transact, r.lostAnswer(put("b", nil)))
	r.must(r.try(put("b", small).If(store.Absent), put("a", large).If(version)))
	r.wantValue("a", large)
	r.wantValue("b", nil)
}

func TestALostAnswerIsNeverReportedAsAConflict(t *testing.T) {
	r := newRig(t)
	r.inject("PutItem", r.lostAnswer(put("a", nil)))
	wantUnknownOutcome(t, r.try(put("a", small).If(store.Absent)))
	r.inject("PutItem", answer(http.StatusInternalServerError, "{}"), refusal("ThrottlingException"))
	wantUnknownOutcome(t, r.try(put("a", small).If(store.Absent)))
	r.inject(transact, refusal("TransactionInProgressException"), cancellation("TransactionConflict", "None"))
	wantUnknownOutcome(t, r.try(put("a", small).If(store.Absent), put("b", small)))
}

func TestATransactionWhoseTokenIsRefusedAfterALostAnswerIsAConflict(t *testing.T) {
	r := newRig(t)
	r.commit(put("a", small))
	r.inject(transact, r.lostAnswer())
	if err := r.try(put("a", large).If(store.Absent), put("b", small)); !errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v", err)
	}
	r.wantObjects(0)
}

func TestATransactionKeepsItsTokenUntilItIsCancelled(t *testing.T) {
	r := newRig(t)
	var tokens []string
	noting := func(f fault) fault {
		return func(request *http.Request, forward func() (*http.Response, error)) (*http.Response, error) {
			var body struct{ ClientRequestToken string }
			r.must(json.NewDecoder(request.Body).Decode(&body))
			tokens = append(tokens, body.ClientRequestToken)
			return f(request, forward)
		}
	}
	r.inject(transact, noting(answer(http.StatusServiceUnavailable, "{}")), noting(cancellation("TransactionConflict")), noting(refusal("ThrottlingException")))
	r.must(r.try(put("a", large)))
	if tokens[0] != tokens[1] || tokens[1] == tokens[2] {
		t.Errorf("got the tokens %q", tokens)
	}
}
