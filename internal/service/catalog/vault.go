package catalog

import (
	"context"

	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// Vault keeps secrets.
type Vault interface {
	Secrets(ctx context.Context) (map[string]string, error)
	SetSecret(ctx context.Context, name, value string) error
	// DeleteSecret of one that does not exist is no error.
	DeleteSecret(ctx context.Context, name string) error
}

// VaultIn keeps secrets in the store, for a runtime whose store is private to it.
func VaultIn(s store.Store) Vault { return storedVault{s} }

type storedVault struct{ store store.Store }

func (v storedVault) Secrets(ctx context.Context) (map[string]string, error) {
	return readTexts(ctx, v.store, ledger.SecretPrefix)
}

func (v storedVault) SetSecret(ctx context.Context, name, value string) error {
	_, err := v.store.Commit(ctx, ledger.Put(ledger.SecretKey(name), &ledger.Text{Value: value}))
	return err
}

func (v storedVault) DeleteSecret(ctx context.Context, name string) error {
	_, err := v.store.Commit(ctx, store.Delete(ledger.SecretKey(name)))
	return err
}
