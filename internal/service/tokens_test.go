package service_test

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/seam/store"
	"bide/internal/service/caller"
)

func TestATokenWorksUntilRevokedAndItsSecretIsNotStored(t *testing.T) {
	d, ctx := openDesk(t), caller.WithName(t.Context(), "ada")
	made, err := d.Tokens.Create(ctx, "CI", apitypes.Operator)
	if err != nil {
		t.Fatal(err)
	}
	if token, err := d.Tokens.Authenticator("").Authenticate(ctx, made.Secret); err != nil || token.Name != "CI" || token.Secret != "" || !token.May(apitypes.Viewer) || token.May(apitypes.Admin) {
		t.Errorf("got %+v, %v", token, err)
	}
	if err := d.store.Scan(ctx, func(item store.Item) error {
		if bytes.Contains(fmt.Appendf(nil, "%s %s", item.Key, item.Value), []byte(made.Secret)) {
			return fmt.Errorf("%s holds the secret", item.Key)
		}
		return nil
	}); err != nil {
		t.Error(err)
	}

	if err := d.Tokens.Revoke(ctx, "ci"); err != nil {
		t.Fatal(err)
	}
	if _, err := d.Tokens.Create(ctx, "CI", apitypes.Viewer); err != nil {
		t.Errorf("the name is not free again: %v", err)
	}
	if _, err := d.Tokens.Authenticator("").Authenticate(ctx, made.Secret); !errors.Is(err, refuse.ErrUnauthorized) {
		t.Errorf("a revoked token gave %v", err)
	}
}

func TestOfTokensCreatedAtOnceUnderOneNameOneIsMade(t *testing.T) {
	d := openDesk(t)
	var group sync.WaitGroup
	made := make(chan apitypes.Token, 20)
	for i := range cap(made) {
		group.Go(func() {
			if token, err := d.Tokens.Create(t.Context(), []string{"ci", "CI"}[i%2], apitypes.Admin); err == nil {
				made <- token
			} else if !errors.Is(err, refuse.ErrRefused) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if stored, err := d.Tokens.List(t.Context()); err != nil || len(made) != 1 || len(stored) != 1 {
		t.Errorf("%d were made and %d stored; %v", len(made), len(stored), err)
	}
}
