package idempotency

import (
	"slices"
	"time"
)

// Use is what has been done under a step's key. It is stored, and outlasts retries, crashes, resumes and restarts.
//
// A receiver replays its refusal for a key that it has refused, so such a key must be renewed. But a new key
// would pay twice if the old one has paid, so a key is kept for good once any attempt may have had its effect.
type Use struct {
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

// The reaches, from the nearest up. Their values are stored.
const (
	NotSent      Reach = 0
	Refused      Reach = 1
	MayHaveActed Reach = 2
)

// unsentCodes are those of failures that come before anything is sent.
var unsentCodes = []string{
	"expression", "no_connection", "bad_certificate", "no_credentials",
	"not_set_up", "address_refused", "target_refused", "invalid_request",
}

// ReachOf returns how far an attempt got that failed with a code, and with the status of its reply if there was one.
// A failure that it does not know may have acted.
func ReachOf(code string, status int) Reach {
	switch {
	case slices.Contains(unsentCodes, code):
		return NotSent
	case code == "smtp_status", status >= 400 && status < 500:
		return Refused
	}
	return MayHaveActed
}

// After returns the use with one more attempt, which got that far.
func (u Use) After(reach Reach) Use {
	u.Reach = max(u.Reach, reach)
	if u.Reach == NotSent {
		// Nobody has seen the body, so its time need not stand still.
		u.Now = time.Time{}
	}
	return u
}

// Renewed returns the use of the step's next key.
func (u Use) Renewed() Use { return Use{Renewals: u.Renewals + 1} }
