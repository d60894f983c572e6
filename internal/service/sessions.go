package service

import (
	"context"
	"crypto/subtle"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 7 * 24 * time.Hour
	// signInCodeLife is how long an unused sign-in link works.
	signInCodeLife = time.Hour
)

var errSignedOut = errorf(ErrUnauthorized, "you are signed out; sign in again")

// Sessions signs browsers in. A browser holds a session's secret, never a token.
type Sessions struct {
	service *Service
	// admin is the digest of the installation's own token, or empty.
	admin string
}

// Sessions returns the sessions of an installation with that admin token. An empty one matches nothing.
func (s *Service) Sessions(adminToken string) Sessions {
	if adminToken == "" {
		return Sessions{service: s}
	}
	return Sessions{s, ledger.Digest(adminToken)}
}

// Open trades a token for a session's secret.
func (s Sessions) Open(ctx context.Context, token string) (string, error) {
	digest := ledger.Digest(token)
	if _, err := s.token(ctx, digest); err != nil {
		return "", err
	}
	return s.issue(ctx, ledger.SessionKey, digest, SessionLife)
}

// NewCode returns a code that Redeem takes once, for a session of the installation's own token.
func (s Sessions) NewCode(ctx context.Context) (string, error) {
	return s.issue(ctx, ledger.SignInCodeKey, s.admin, signInCodeLife)
}

// Redeem trades a code for a session's secret.
func (s Sessions) Redeem(ctx context.Context, code string) (string, error) {
	key := ledger.SignInCodeKey(code)
	var digest string
	err := s.service.update(ctx, func(b *batch) error {
		stored, version, err := ledger.Get[ledger.Session](ctx, s.service.store, key)
		if err != nil {
			return err
		}
		if !s.service.now().Before(stored.Until) {
			return errorf(ErrUnauthorized, "a sign-in link works once, and for an hour; sign in with a token")
		}
		digest = stored.Token
		b.add(store.Delete(key).If(version))
		return nil
	})
	if err != nil {
		return "", err
	}
	return s.issue(ctx, ledger.SessionKey, digest, SessionLife)
}

// Token returns whom a session is of. Nothing is cached, so that a revoked token is signed out at once.
func (s Sessions) Token(ctx context.Context, secret string) (Token, error) {
	stored, _, err := ledger.Get[ledger.Session](ctx, s.service.store, ledger.SessionKey(secret))
	if err != nil {
		return Token{}, err
	}
	if !s.service.now().Before(stored.Until) {
		return Token{}, errSignedOut
	}
	return s.token(ctx, stored.Token)
}

// Close ends a session.
func (s Sessions) Close(ctx context.Context, secret string) error {
	return s.service.update(ctx, func(b *batch) error {
		b.add(store.Delete(ledger.SessionKey(secret)))
		return nil
	})
}

func (s Sessions) token(ctx context.Context, digest string) (Token, error) {
	if subtle.ConstantTimeCompare([]byte(digest), []byte(s.admin)) == 1 {
		return Token{Name: AdminName, Role: ledger.Admin}, nil
	}
	return s.service.tokenWithDigest(ctx, digest)
}

func (s Sessions) issue(ctx context.Context, key func(secret string) store.Key, digest string, life time.Duration) (string, error) {
	secret, until := s.service.chance.token("se"), s.service.now().Add(life)
	return secret, s.service.update(ctx, func(b *batch) error {
		write := ledger.Put(key(secret), &ledger.Session{Token: digest, Until: until})
		write.Expires = until
		b.add(write)
		return nil
	})
}
