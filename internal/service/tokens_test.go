package service_test

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"testing"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service"
)

func TestATokenWorksUntilRevokedAndItsSecretIsNotStored(t *testing.T) {
	d, ctx := openDesk(t), service.WithActor(t.Context(), "ada")
	made, err := d.CreateToken(ctx, "CI", ledger.Operator)
	if err != nil {
		t.Fatal(err)
	}
	if token, err := d.Authenticate(ctx, made.Secret); err != nil || token.Name != "CI" || token.Secret != "" || !token.May(ledger.Viewer) || token.May(ledger.Admin) {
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

	if err := d.RevokeToken(ctx, "ci"); err != nil {
		t.Fatal(err)
	}
	if _, err := d.CreateToken(ctx, "CI", ledger.Viewer); err != nil {
		t.Errorf("the name is not free again: %v", err)
	}
	if _, err := d.Authenticate(ctx, made.Secret); !errors.Is(err, service.ErrUnauthorized) {
		t.Errorf("a revoked token gave %v", err)
	}
}

func TestOfTokensCreatedAtOnceUnderOneNameOneIsMade(t *testing.T) {
	d := openDesk(t)
	var group sync.WaitGroup
	made := make(chan service.Token, 20)
	for i := range cap(made) {
		group.Go(func() {
			if token, err := d.CreateToken(t.Context(), []string{"ci", "CI"}[i%2], ledger.Admin); err == nil {
				made <- token
			} else if !errors.Is(err, service.ErrRefused) {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if stored, err := d.Tokens(t.Context()); err != nil || len(made) != 1 || len(stored) != 1 {
		t.Errorf("%d were made and %d stored; %v", len(made), len(stored), err)
	}
}
