package engine

import (
	"net/http"
	"slices"
	"time"

	"bide/internal/core/workflow"
)

// KeyUse is what has been done under a step's idempotency key. It outlasts retries, crashes, resumes and restarts.
//
// A receiver replays its refusal for a key that it has refused, so such a key must be renewed. But a new key
// would pay twice if the old one has paid, so a key is kept for good once any attempt may have had its effect.
type KeyUse struct {
	Renewals int `cbor:"1,keyasint,omitempty"`
	// Reach is the furthest that an attempt under the present key has got.
	Reach Reach `cbor:"2,keyasint,omitempty"`
	// Now, unless zero, is what now() gives under this key, since a receiver refuses a known key with another body.
	Now time.Time `cbor:"3,keyasint,omitzero"`
	// SeeOther, unless empty, is the URL whose GET has taken the request's place.
	SeeOther string `cbor:"4,keyasint,omitempty"`
}

// Reach is how far an attempt got.
type Reach int

// The reaches, from the nearest up.
const (
	NotSent      Reach = 0
	Refused      Reach = 1
	MayHaveActed Reach = 2
)

// unsentCodes are those of failures that come before anything is sent.
var unsentCodes = []string{
	"expression", "no_connection", "bad_certificate", "no_credentials", "not_set_up", "address_refused", "target_refused", "invalid_request",
}

// reach takes what it does not know for an attempt that may have acted.
func (c Cause) reach() Reach {
	switch {
	case slices.Contains(unsentCodes, c.Code):
		return NotSent
	case c.Code == "smtp_status" || c.Status >= 400 && c.Status < 500:
		return Refused
	}
	return MayHaveActed
}

func (o Outcome) reach() Reach {
	switch f := o.Failure; {
	case f == nil || o.Redirected:
		return MayHaveActed
	case f.Unsent:
		return NotSent
	default:
		return Cause{Code: f.Code, Status: f.Status}.reach()
	}
}

// after returns the use with one more attempt.
func (k KeyUse) after(outcome Outcome) KeyUse {
	k.Reach = max(k.Reach, outcome.reach())
	if k.Reach == NotSent {
		k.Now = time.Time{}
	}
	if k.SeeOther == "" {
		k.SeeOther = outcome.SeeOther
	}
	return k
}

func (k KeyUse) renewed() KeyUse { return KeyUse{Renewals: k.Renewals + 1} }

// inProgress says whether a failure may only mean that the receiver is still at work on an earlier attempt.
func (k KeyUse) inProgress(f *Failure) bool {
	return k.Reach == MayHaveActed && f.Code == "http_status" && f.Status == http.StatusConflict
}

// keyUse returns the use of the open step's key so far: in this pass, before a resume, or in the run that this one repeats.
func (r *Run) keyUse(b *Branch) KeyUse {
	if b.Open.Key != nil {
		return *b.Open.Key
	}
	before := r.before(b.path())
	switch {
	case b.Open.Attempts > before.Attempts:
		return before.keyOfOpenStep()
	case before.Key != nil:
		return *before.Key
	}
	inherited, err := r.env.Archive.InheritedKey(r.state.FirstPath(b.path()))
	_ = r.check(err)
	return inherited
}

// underKey returns the scope in which now() and uuid() belong to the step's key, and the use to store before anything is sent.
func (r *Run) underKey(b *Branch) (*scope, KeyUse) {
	use, s := r.keyUse(b), r.scope(b)
	if use.Now.IsZero() && b.step().Varies {
		use.Now = r.now
	}
	if !use.Now.IsZero() {
		s.now = use.Now
	}
	s.renewals = use.Renewals
	return s, use
}

// keyAtEnd returns the use to record for a step that ends now, or nil if it has none.
func (o *OpenStep) keyAtEnd() *KeyUse {
	unsent := o.attempt != nil && !o.attempt.taken && !o.attempt.again
	if o.Key == nil || o.Status != Running || unsent {
		return o.Key
	}
	cutOff := *o.Key
	cutOff.Reach = MayHaveActed
	return &cutOff
}

// KeysToHandOn returns, by path, the uses that a run which repeats this one is to start from.
// The now() and uuid() of a set step stand still too, if its values may have gone into a request that acted.
func (e *Earlier) KeysToHandOn(w *workflow.Workflow) map[string]KeyUse {
	acted := map[string]bool{}
	for path, step := range e.Steps {
		if id, _ := SplitPath(path); step.mayHaveActed() {
			acted[id] = true
		}
	}
	uses := map[string]KeyUse{}
	for path, step := range e.Steps {
		if step.Key == nil {
			continue
		}
		uses[path] = *step.Key
		id, _ := SplitPath(path)
		set := w.ByID[id]
		// A set that was inherited as one that acted stays so, even if this run did not get as far.
		if set == nil || len(set.Feeds) == 0 || step.Key.Reach == MayHaveActed {
			continue
		}
		if slices.ContainsFunc(set.Feeds, func(fed string) bool { return acted[fed] }) {
			uses[path] = step.Key.after(Outcome{})
		} else {
			uses[path] = step.Key.renewed()
		}
	}
	return uses
}

func (s EarlierStep) mayHaveActed() bool {
	return s.Child != "" || s.Key != nil && s.Key.Reach == MayHaveActed
}
