package access

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 7 * 24 * time.Hour
	// signInCodeLife is how long an unused sign-in link works.
	signInCodeLife = time.Hour
)

// Sessions signs browsers in. A browser holds a session's secret, never a token.
type Sessions struct {
	db   *txn.DB
	auth Authenticator
}

// Sessions returns the sessions of an installation with that token of its own. An empty one matches nothing.
func (ts Tokens) Sessions(adminToken string) Sessions {
	return Sessions{db: ts.DB, auth: ts.Authenticator(adminToken)}
}

// Open trades a token for a session's secret.
func (s Sessions) Open(ctx context.Context, token string) (string, error) {
	if _, err := s.auth.Authenticate(ctx, token); err != nil {
		return "", err
	}
	return s.issue(ctx, ledger.SessionKey, ledger.Digest(token), SessionLife)
}

// NewCode returns a code that Redeem takes once, for a session of the installation's own token.
func (s Sessions) NewCode(ctx context.Context) (string, error) {
	return s.issue(ctx, ledger.SignInCodeKey, s.auth.admin, signInCodeLife)
}

// Redeem trades a code for a session's secret.
func (s Sessions) Redeem(ctx context.Context, code string) (string, error) {
	key := ledger.SignInCodeKey(code)
	var digest string
	err := s.db.Update(ctx, func(b *txn.Batch) error {
		stored, version, err := ledger.Get[ledger.Session](ctx, s.db.Store, key)
		if err != nil {
			return err
		}
		if !s.db.Now().Before(stored.Until) {
			return refuse.Errorf(refuse.ErrUnauthorized, "a sign-in link works once, and for an hour; sign in with a token")
		}
		digest = stored.Token
		b.Add(store.Delete(key).If(version))
		return nil
	})
	if err != nil {
		return "", err
	}
	return s.issue(ctx, ledger.SessionKey, digest, SessionLife)
}

// Token returns whom a session is of.
func (s Sessions) Token(ctx context.Context, secret string) (apitypes.Token, error) {
	stored, _, err := ledger.Get[ledger.Session](ctx, s.db.Store, ledger.SessionKey(secret))
	if err != nil {
		return apitypes.Token{}, err
	}
	if !s.db.Now().Before(stored.Until) {
		return apitypes.Token{}, refuse.Errorf(refuse.ErrUnauthorized, "you are signed out; sign in again")
	}
	return s.auth.tokenWithDigest(ctx, stored.Token)
}

// Close ends a session.
func (s Sessions) Close(ctx context.Context, secret string) error {
	return s.db.Update(ctx, func(b *txn.Batch) error {
		b.Add(store.Delete(ledger.SessionKey(secret)))
		return nil
	})
}

func (s Sessions) issue(ctx context.Context, keyOf func(secret string) store.Key, digest string, life time.Duration) (string, error) {
	secret := s.db.IDs.Token("se")
	until := s.db.Now().Add(life)
	return secret, s.db.Update(ctx, func(b *txn.Batch) error {
		b.AddExpiring(ledger.Put(keyOf(secret), &ledger.Session{Token: digest, Until: until}), until)
		return nil
	})
}
