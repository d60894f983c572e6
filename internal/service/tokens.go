package service

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"time"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// AdminName is the name of the token that an installation is configured with. No stored token can take it.
const AdminName = "admin"

var tokenName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}$`)

// Token is an API token as the API shows it.
type Token struct {
	Name      string      `json:"name"`
	Role      ledger.Role `json:"role"`
	CreatedAt time.Time   `json:"created_at,omitzero"`
	// Secret is known only in the answer of CreateToken.
	Secret string `json:"token,omitempty"`
}

// May says whether the token has that role or a stronger one.
func (t Token) May(role ledger.Role) bool {
	return slices.Index(ledger.Roles, t.Role) >= slices.Index(ledger.Roles, role)
}

func showToken(t *ledger.Token) Token {
	return Token{Name: t.Name, Role: t.Role, CreatedAt: history.Shown(t.CreatedAt)}
}

func tokenKey(digest string) store.Key { return store.Key{Partition: ledger.Tokens, Sort: digest} }

// tokenNameKey holds a token's digest. It is the item on which two tokens of one name race.
func tokenNameKey(name string) store.Key {
	return store.Key{Partition: ledger.Tokens + "/names", Sort: strings.ToLower(name)}
}

// CreateToken makes a token, of whose secret only a digest is kept. Names differ in more than letter case.
func (s *Service) CreateToken(ctx context.Context, name string, role ledger.Role) (Token, error) {
	switch {
	case !tokenName.MatchString(name):
		return Token{}, errorf(ErrInvalid, "%.80q is not a token's name, which is 1 to 64 letters, digits and _ . @ -, and starts with a letter or digit", name)
	case !slices.Contains(ledger.Roles, role):
		return Token{}, errorf(ErrInvalid, "role is %.40q, but it must be viewer, operator or admin", role)
	case strings.EqualFold(name, AdminName):
		return Token{}, errorf(ErrRefused, "%s is the name of the installation's own token; choose another", AdminName)
	}
	var token Token
	err := s.update(ctx, func(b *batch) error {
		receipt, err := s.findReceipt(ctx, "token "+name, []any{string(role), ledger.Digest(idempotencyOf(ctx).Credential)})
		if err != nil {
			return err
		}
		if !receipt.repeated {
			receipt.Salt = s.chance.bytes(tokenBytes)
		}
		stored := &ledger.Token{Name: name, Role: role, CreatedAt: receipt.At}
		token = showToken(stored)
		token.Secret = tokenSecret(idempotencyOf(ctx), receipt.Salt)
		if receipt.repeated {
			return nil
		}
		_, version, err := ledger.Get[ledger.Text](ctx, s.store, tokenNameKey(name))
		if err != nil {
			return err
		}
		if version != store.Absent {
			return errorf(ErrRefused, "there is already a token %s; revoke it, or choose another name", name)
		}
		digest := ledger.Digest(token.Secret)
		b.add(ledger.Put(tokenNameKey(name), &ledger.Text{Value: digest}).If(store.Absent), ledger.Put(tokenKey(digest), stored))
		b.addReceipt(receipt)
		s.audit(ctx, b, "token.create", name, string(role))
		return nil
	})
	if err != nil {
		return Token{}, err
	}
	return token, nil
}

// tokenSecret makes a secret from random salt. The salt is stored only for a request with an idempotency key,
// and gives the secret again only to one who has that key and the credential that the request was made with.
func tokenSecret(i Idempotency, salt []byte) string {
	mac := hmac.New(sha256.New, []byte(i.Credential))
	mac.Write(salt)
	mac.Write([]byte(i.Key))
	return formatToken("ap", mac.Sum(nil))
}

// RevokeToken makes a token stop working at once.
func (s *Service) RevokeToken(ctx context.Context, name string) error {
	missing := errorf(ErrNotFound, "there is no token %.80q", name)
	if strings.EqualFold(name, AdminName) {
		return errorf(ErrRefused, "%s is the installation's own token; replace it where the server is configured", AdminName)
	}
	if !tokenName.MatchString(name) {
		return missing
	}
	return s.update(ctx, func(b *batch) error {
		digest, version, err := ledger.Get[ledger.Text](ctx, s.store, tokenNameKey(name))
		if err != nil {
			return err
		}
		if version == store.Absent {
			return missing
		}
		b.add(store.Delete(tokenNameKey(name)).If(version), store.Delete(tokenKey(digest.Value)))
		b.removal = true
		s.audit(ctx, b, "token.revoke", name, "")
		return nil
	})
}

// Tokens returns the stored tokens, sorted by name.
func (s *Service) Tokens(ctx context.Context) ([]Token, error) {
	var tokens []Token
	err := ledger.Each(ctx, s.store, store.Range{Partition: ledger.Tokens, Limit: MaxCount}, func(item store.Item) error {
		stored, err := ledger.Decode[ledger.Token](item)
		if err == nil {
			tokens = append(tokens, showToken(stored))
		}
		return err
	})
	slices.SortFunc(tokens, func(a, b Token) int { return strings.Compare(a.Name, b.Name) })
	return tokens, err
}

// Authenticate returns the stored token that has the secret. Nothing is cached, so that a revocation holds everywhere at once.
func (s *Service) Authenticate(ctx context.Context, secret string) (Token, error) {
	return s.tokenWithDigest(ctx, ledger.Digest(secret))
}

func (s *Service) tokenWithDigest(ctx context.Context, digest string) (Token, error) {
	stored, version, err := ledger.Get[ledger.Token](ctx, s.store, tokenKey(digest))
	if err != nil {
		return Token{}, err
	}
	if version == store.Absent {
		return Token{}, errorf(ErrUnauthorized, "the token is wrong, or has been revoked")
	}
	return showToken(stored), nil
}
