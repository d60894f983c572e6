package engine

import "bide/internal/core/engine/idempotency"

// keyring gives a step its idempotency key, and the now() and uuid() that belong to that key.
type keyring struct {
	keys      Keys
	state     *State
	past      *past
	evaluator *evaluator
}

// key returns the key of the step at path.
func (k *keyring) key(path string, use KeyUse) string {
	return k.keys.ForStep(k.state.FirstPath(path), use.Renewals)
}

// childKeys returns the keys of the child that the step at path starts.
func (k *keyring) childKeys(path string) Keys { return k.keys.ForChild(k.state.FirstPath(path)) }

// use returns the use of the open step's key so far: since it began, before a resume, or in the run that this one repeats.
func (k *keyring) use(b *Branch) KeyUse {
	if b.Open.Key != nil {
		return *b.Open.Key
	}
	before := k.past.of(b)
	switch {
	case b.Open.Attempts > before.Attempts:
		return before.keyOfUnnotedAttempts()
	case before.Key != nil:
		return *before.Key
	}
	return k.past.inheritedKey(b)
}

// scope returns the scope in which now() and uuid() belong to the open step's key.
// The use that it returns must be stored before anything that was evaluated there is sent.
func (k *keyring) scope(b *Branch) (*scope, KeyUse) {
	s := k.evaluator.scope(b)
	return s, k.apply(s)
}

// apply puts a scope under the key of its branch's open step.
func (k *keyring) apply(s *scope) KeyUse {
	use := k.use(s.branch)
	if use.Now.IsZero() && s.branch.step().Varies {
		use.Now = s.now
	}
	if !use.Now.IsZero() {
		s.now = use.Now
	}
	s.renewals = use.Renewals
	return use
}

// pin makes now() and uuid() in the scope belong to the open step's key, if the step sends nothing itself but they can
// reach a request. A restart must send the same body again. The use that it returns is nil for any other step.
func (k *keyring) pin(s *scope) *KeyUse {
	step := s.branch.step()
	if !step.Varies || len(step.Feeds) == 0 {
		return nil
	}
	return new(k.apply(s))
}

// keyAtEnd returns the use to store for a step that ends now, or nil if it has none.
// An attempt that is cut off may have had its effect, unless no worker was ever given it.
func (o *OpenStep) keyAtEnd() *KeyUse {
	neverGiven := o.attempt != nil && !o.attempt.taken && !o.attempt.again
	inFlight := o.Status == Running && o.Container == nil
	if o.Key == nil || !inFlight || neverGiven {
		return o.Key
	}
	return new(o.Key.After(idempotency.MayHaveActed))
}
