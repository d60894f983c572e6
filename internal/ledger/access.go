package ledger

import (
	"time"

	"bide/internal/apitypes"
	"bide/internal/seam/store"
)

// Tokens is the partition of API tokens, each under the Digest of its secret.
const Tokens = "tokens"

// Token is an API token, without its secret.
type Token struct {
	Name      string        `cbor:"1,keyasint"`
	Role      apitypes.Role `cbor:"2,keyasint"`
	CreatedAt time.Time     `cbor:"3,keyasint"`
}

// AuditGroup lists the audit trail in the index All.
const AuditGroup = "audit"

// AuditKey is that of one entry of the audit trail.
func AuditKey(id string) store.Key { return store.Key{Partition: AuditGroup + "/" + id, Sort: Head} }

// Audit says who changed or did what.
type Audit struct {
	At      time.Time `cbor:"1,keyasint"`
	Actor   string    `cbor:"2,keyasint"`
	Action  string    `cbor:"3,keyasint"`
	Subject string    `cbor:"4,keyasint"`
	Detail  string    `cbor:"5,keyasint,omitempty"`
}

// Installation is the partition of variables and of locally kept secrets. Its
// head gets a new version with every change, so that one read tells whether a cache is current.
const Installation = "installation"

// The prefixes within Installation.
const (
	VarPrefix    = "var/"
	SecretPrefix = "secret/"
)

// InstallationKey is that of the head of Installation.
var InstallationKey = store.Key{Partition: Installation, Sort: Head}

// VarKey is that of a variable.
func VarKey(name string) store.Key { return store.Key{Partition: Installation, Sort: VarPrefix + name} }

// SecretKey is that of a secret that is kept locally.
func SecretKey(name string) store.Key {
	return store.Key{Partition: Installation, Sort: SecretPrefix + name}
}

// Text is the value of a variable or a secret.
type Text struct {
	Value string `cbor:"1,keyasint"`
}
