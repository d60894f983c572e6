package service

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// MaxSecretSize bounds a secret or a variable, as SSM's standard parameters do.
const MaxSecretSize = 4 << 10

// SecretNames lists the secrets that are set.
func (s *Service) SecretNames(ctx context.Context) ([]string, error) {
	installed, err := s.installed(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(installed.secrets)), nil
}

// Vars returns the variables.
func (s *Service) Vars(ctx context.Context) (map[string]string, error) {
	installed, err := s.installed(ctx)
	if err != nil {
		return nil, err
	}
	return maps.Clone(installed.vars), nil
}

// SetSecret stores a secret, which runs use from their next wake on.
func (s *Service) SetSecret(ctx context.Context, name, value string) error {
	if err := checkText("secret", name, value, s.config.Secrets); err != nil {
		return err
	}
	if err := s.config.Vault.SetSecret(ctx, name, value); err != nil {
		return err
	}
	return s.changeInstallation(ctx, "secret.set", name)
}

// DeleteSecret removes a secret.
func (s *Service) DeleteSecret(ctx context.Context, name string) error {
	if err := checkText("secret", name, "", s.config.Secrets); err != nil {
		return err
	}
	secrets, err := s.config.Vault.Secrets(ctx)
	if _, exists := secrets[name]; err == nil && !exists {
		err = errorf(ErrNotFound, "there is no secret %s", name)
	}
	if err != nil {
		return err
	}
	if err := s.config.Vault.DeleteSecret(ctx, name); err != nil {
		return err
	}
	return s.changeInstallation(ctx, "secret.delete", name)
}

// SetVar stores a variable.
func (s *Service) SetVar(ctx context.Context, name, value string) error {
	if err := checkText("var", name, value, s.config.Vars); err != nil {
		return err
	}
	return s.changeInstallation(ctx, "var.set", name, ledger.Put(textKey(ledger.VarPrefix, name), &ledger.Text{Value: value}))
}

// DeleteVar removes a variable.
func (s *Service) DeleteVar(ctx context.Context, name string) error {
	if err := checkText("var", name, "", s.config.Vars); err != nil {
		return err
	}
	vars, err := s.Vars(ctx)
	if _, exists := vars[name]; err == nil && !exists {
		err = errorf(ErrNotFound, "there is no var %s", name)
	}
	if err != nil {
		return err
	}
	return s.changeInstallation(ctx, "var.delete", name, store.Delete(textKey(ledger.VarPrefix, name)))
}

func checkText(kind, name, value string, fromEnvironment map[string]string) error {
	_, fixed := fromEnvironment[name]
	switch {
	case !workflow.SecretName.MatchString(name):
		return errorf(ErrInvalid, "%.80q is not a %s's name, which is up to 128 letters, digits and _, and does not start with a digit", name, kind)
	case len(value) > MaxSecretSize:
		return errorf(ErrTooLarge, "the value is larger than the limit of 4 KB")
	case !utf8.ValidString(value):
		return errorf(ErrInvalid, "the value is not UTF-8 text; store binary data as base64")
	case fixed:
		return errorf(ErrRefused, "%s %s comes from the server's environment; change or unset BIDE_%s_%[2]s there", kind, name, strings.ToUpper(kind))
	}
	return nil
}
