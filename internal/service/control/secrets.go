package control

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// maxTextSize bounds a secret or a var, as SSM's standard parameters do.
const maxTextSize = 4 << 10

// Secrets changes secrets. Runs use a new value from their next wake on.
type Secrets struct{ Installation *catalog.Installation }

// Names lists the secrets that are set.
func (s Secrets) Names(ctx context.Context) ([]string, error) {
	installed, err := s.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(installed.Secrets)), nil
}

// Set stores a secret.
func (s Secrets) Set(ctx context.Context, name, value string) error {
	if err := checkText("secret", name, value, s.Installation.FixedSecrets); err != nil {
		return err
	}
	if err := s.Installation.Vault.SetSecret(ctx, name, value); err != nil {
		return err
	}
	return commitChange(ctx, s.Installation.DB, &txn.Batch{}, "secret.set", name)
}

// Delete removes a secret.
func (s Secrets) Delete(ctx context.Context, name string) error {
	if err := checkText("secret", name, "", s.Installation.FixedSecrets); err != nil {
		return err
	}
	secrets, err := s.Installation.Vault.Secrets(ctx)
	if err != nil {
		return err
	}
	if _, exists := secrets[name]; !exists {
		return refuse.Errorf(refuse.ErrNotFound, "there is no secret %s", name)
	}
	if err := s.Installation.Vault.DeleteSecret(ctx, name); err != nil {
		return err
	}
	var b txn.Batch
	b.MarkRemoval()
	return commitChange(ctx, s.Installation.DB, &b, "secret.delete", name)
}

// Vars changes vars.
type Vars struct{ Installation *catalog.Installation }

// All returns the vars.
func (v Vars) All(ctx context.Context) (map[string]string, error) {
	installed, err := v.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return maps.Clone(installed.Vars), nil
}

// Set stores a var.
func (v Vars) Set(ctx context.Context, name, value string) error {
	if err := checkText("var", name, value, v.Installation.FixedVars); err != nil {
		return err
	}
	var b txn.Batch
	b.Add(ledger.Put(ledger.VarKey(name), &ledger.Text{Value: value}))
	return commitChange(ctx, v.Installation.DB, &b, "var.set", name)
}

// Delete removes a var.
func (v Vars) Delete(ctx context.Context, name string) error {
	if err := checkText("var", name, "", v.Installation.FixedVars); err != nil {
		return err
	}
	vars, err := v.All(ctx)
	if err != nil {
		return err
	}
	if _, exists := vars[name]; !exists {
		return refuse.Errorf(refuse.ErrNotFound, "there is no var %s", name)
	}
	var b txn.Batch
	b.Add(store.Delete(ledger.VarKey(name)))
	b.MarkRemoval()
	return commitChange(ctx, v.Installation.DB, &b, "var.delete", name)
}

// commitChange also gives the installation's head a new version, by which every process sees that its snapshot is stale.
func commitChange(ctx context.Context, db *txn.DB, b *txn.Batch, action, name string) error {
	b.Add(ledger.WithCopies(ledger.Put(ledger.InstallationKey, &ledger.Nothing{}))...)
	db.Audit(ctx, b, action, name, "")
	// No write has a condition, but on DynamoDB two transactions that meet on an item conflict all the same.
	return txn.RetryConflicts(ctx, func() error {
		_, err := db.Commit(ctx, b)
		return err
	})
}

func checkText(kind, name, value string, fromEnvironment map[string]string) error {
	_, fixed := fromEnvironment[name]
	switch {
	case !workflow.SecretName.MatchString(name):
		return refuse.Errorf(refuse.ErrInvalid, "%.80q is not a %s's name, which is up to 128 letters, digits and _, and does not start with a digit", name, kind)
	case len(value) > maxTextSize:
		return refuse.Errorf(refuse.ErrTooLarge, "the value is larger than the limit of 4 KB")
	case !utf8.ValidString(value):
		return refuse.Errorf(refuse.ErrInvalid, "the value is not UTF-8 text; store binary data as base64")
	case fixed:
		return refuse.Errorf(refuse.ErrRefused, "%s %s comes from the server's environment; change or unset BIDE_%s_%[2]s there", kind, name, strings.ToUpper(kind))
	}
	return nil
}
