// Package access has who may use Bide, and what they have done: API tokens, browsers' sessions and the audit trail.
//
// Of a secret only a digest is stored. Nothing is cached, so that a revocation holds everywhere at once.
package access

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"regexp"
	"slices"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/caller"
	"bide/internal/service/ids"
	"bide/internal/service/txn"
)

var tokenName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}$`)

// Tokens makes, checks and revokes API tokens.
type Tokens struct{ DB *txn.DB }

func showToken(t *ledger.Token) apitypes.Token {
	return apitypes.Token{Name: t.Name, Role: t.Role, CreatedAt: apitypes.Shown(t.CreatedAt)}
}

func tokenKey(digest string) store.Key { return store.Key{Partition: ledger.Tokens, Sort: digest} }

// tokenNameKey holds a token's digest. It is the item on which two tokens of one name race.
func tokenNameKey(name string) store.Key {
	return store.Key{Partition: ledger.Tokens + "/names", Sort: strings.ToLower(name)}
}

// Create makes a token. Names differ in more than letter case.
func (ts Tokens) Create(ctx context.Context, name string, role apitypes.Role) (apitypes.Token, error) {
	if err := checkNewToken(name, role); err != nil {
		return apitypes.Token{}, err
	}
	idempotency := caller.IdempotencyOf(ctx)
	var token apitypes.Token
	err := ts.DB.Update(ctx, func(b *txn.Batch) error {
		receipt, err := ts.DB.FindReceipt(ctx, "token "+name, []any{string(role), ledger.Digest(idempotency.Credential)})
		if err != nil {
			return err
		}
		if !receipt.Repeated {
			receipt.Salt = ts.DB.IDs.Secret()
		}
		stored := &ledger.Token{Name: name, Role: role, CreatedAt: receipt.At}
		token = showToken(stored)
		token.Secret = tokenSecret(idempotency, receipt.Salt)
		if receipt.Repeated {
			return nil
		}
		b.AddReceipt(receipt)
		return ts.add(ctx, b, stored, ledger.Digest(token.Secret))
	})
	if err != nil {
		return apitypes.Token{}, err
	}
	return token, nil
}

func checkNewToken(name string, role apitypes.Role) error {
	switch {
	case !tokenName.MatchString(name):
		return refuse.Errorf(refuse.ErrInvalid, "%.80q is not a token's name, which is 1 to 64 letters, digits and _ . @ -, and starts with a letter or digit", name)
	case !slices.Contains(apitypes.Roles, role):
		return refuse.Errorf(refuse.ErrInvalid, "role is %.40q, but it must be viewer, operator or admin", role)
	case strings.EqualFold(name, apitypes.AdminName):
		return refuse.Errorf(refuse.ErrRefused, "%s is the name of the installation's own token; choose another", apitypes.AdminName)
	}
	return nil
}

func (ts Tokens) add(ctx context.Context, b *txn.Batch, token *ledger.Token, digest string) error {
	_, version, err := ledger.Get[ledger.Text](ctx, ts.DB.Store, tokenNameKey(token.Name))
	if err != nil {
		return err
	}
	if version != store.Absent {
		return refuse.Errorf(refuse.ErrRefused, "there is already a token %s; revoke it, or choose another name", token.Name)
	}
	b.Add(ledger.Put(tokenNameKey(token.Name), &ledger.Text{Value: digest}).If(store.Absent))
	b.Add(ledger.Put(tokenKey(digest), token))
	ts.DB.Audit(ctx, b, "token.create", token.Name, string(token.Role))
	return nil
}

// tokenSecret makes a secret from random salt. The salt is stored only for a request with an idempotency key,
// and gives the secret again only to one who has that key and the credential that the request was made with.
func tokenSecret(i caller.Idempotency, salt []byte) string {
	mac := hmac.New(sha256.New, []byte(i.Credential))
	mac.Write(salt)
	mac.Write([]byte(i.Key))
	return ids.FormatToken("ap", mac.Sum(nil))
}

// Revoke makes a token stop working at once.
func (ts Tokens) Revoke(ctx context.Context, name string) error {
	if strings.EqualFold(name, apitypes.AdminName) {
		return refuse.Errorf(refuse.ErrRefused, "%s is the installation's own token; replace it where the server is configured", apitypes.AdminName)
	}
	missing := refuse.Errorf(refuse.ErrNotFound, "there is no token %.80q", name)
	if !tokenName.MatchString(name) {
		return missing
	}
	return ts.DB.Update(ctx, func(b *txn.Batch) error {
		digest, version, err := ledger.Get[ledger.Text](ctx, ts.DB.Store, tokenNameKey(name))
		if err != nil {
			return err
		}
		if version == store.Absent {
			return missing
		}
		b.Add(store.Delete(tokenNameKey(name)).If(version))
		b.Add(store.Delete(tokenKey(digest.Value)))
		b.MarkRemoval()
		ts.DB.Audit(ctx, b, "token.revoke", name, "")
		return nil
	})
}

// List returns the stored tokens, sorted by name.
func (ts Tokens) List(ctx context.Context) ([]apitypes.Token, error) {
	var tokens []apitypes.Token
	err := ledger.Each(ctx, ts.DB.Store, store.Range{Partition: ledger.Tokens, Limit: apitypes.MaxCount}, func(item store.Item) error {
		stored, err := ledger.Decode[ledger.Token](item)
		if err != nil {
			return err
		}
		tokens = append(tokens, showToken(stored))
		return nil
	})
	slices.SortFunc(tokens, func(a, b apitypes.Token) int { return strings.Compare(a.Name, b.Name) })
	return tokens, err
}

// Authenticator knows the installation's own token besides the stored ones.
type Authenticator struct {
	db *txn.DB
	// admin is the digest of the installation's own token, or empty.
	admin string
}

// Authenticator returns that of an installation with that token of its own. An empty one matches nothing.
func (ts Tokens) Authenticator(adminToken string) Authenticator {
	if adminToken == "" {
		return Authenticator{db: ts.DB}
	}
	return Authenticator{db: ts.DB, admin: ledger.Digest(adminToken)}
}

// Authenticate returns the token that has the secret.
func (a Authenticator) Authenticate(ctx context.Context, secret string) (apitypes.Token, error) {
	return a.tokenWithDigest(ctx, ledger.Digest(secret))
}

func (a Authenticator) tokenWithDigest(ctx context.Context, digest string) (apitypes.Token, error) {
	// Digests are compared, so that the time taken does not tell the token's length either.
	if subtle.ConstantTimeCompare([]byte(digest), []byte(a.admin)) == 1 {
		return apitypes.Token{Name: apitypes.AdminName, Role: apitypes.Admin}, nil
	}
	stored, version, err := ledger.Get[ledger.Token](ctx, a.db.Store, tokenKey(digest))
	if err != nil {
		return apitypes.Token{}, err
	}
	if version == store.Absent {
		return apitypes.Token{}, refuse.Errorf(refuse.ErrUnauthorized, "the token is wrong, or has been revoked")
	}
	return showToken(stored), nil
}
