package ledger

import (
	"time"

	"bide/internal/seam/store"
)

// Session is a browser that is signed in, or a code with which one can sign in.
type Session struct {
	// Token is the digest of the token that it stands for.
	Token string    `cbor:"1,keyasint"`
	Until time.Time `cbor:"2,keyasint"`
}

// SessionKey is where the session with that secret is kept.
func SessionKey(secret string) store.Key {
	return store.Key{Partition: Tokens + "/sessions", Sort: Digest(secret)}
}

// SignInCodeKey is where a sign-in link's code is kept until it is used.
func SignInCodeKey(code string) store.Key {
	return store.Key{Partition: Tokens + "/codes", Sort: Digest(code)}
}
