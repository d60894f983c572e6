//go:build aws

package vault_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/infra/emulator"
	"bide/internal/entry/runtime/aws/vault"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

func TestAVaultReturnsItsOwnLatestSecretsFromEveryPage(t *testing.T) {
	config := emulator.StartStore(t).AWS
	own, neighbour := vault.New(config, "/bide/a/secrets"), vault.New(config, "/bide/a/secrets-too")
	want := map[string]string{"EMPTY": "", "BRACES": "{{x}}", "key": "lower", "KEY": "upper", "LARGE": strings.Repeat("é", 2048)}
	for i := range 12 {
		want[fmt.Sprint("FILLER_", i)] = "x"
	}

	err := errors.Join(
		neighbour.SetSecret(t.Context(), "OTHER", "x"),
		own.SetSecret(t.Context(), "KEY", "replaced"),
		own.SetSecret(t.Context(), "GONE", "x"),
		own.DeleteSecret(t.Context(), "GONE"),
		own.DeleteSecret(t.Context(), "NEVER_THERE"),
	)
	for name, value := range want {
		err = errors.Join(err, own.SetSecret(t.Context(), name, value))
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := own.Secrets(t.Context())
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}
