package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"bide/internal/base/mask"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// snapshotLife bounds how long a secret that was changed in the vault itself goes unnoticed.
const snapshotLife = 5 * time.Minute

// Installation reads the secrets and vars. Its exported fields are set once, before its first use.
type Installation struct {
	DB    *txn.DB
	Vault Vault
	// FixedSecrets and FixedVars come from the environment, and outrank those that are stored.
	FixedSecrets, FixedVars map[string]string

	latest atomic.Pointer[Snapshot]
}

// Snapshot has the secrets and vars of one moment. It is shared, so nobody may change its maps.
type Snapshot struct {
	Secrets, Vars map[string]string

	// hidden has every secret, since one can come back through a reply, a record or a child.
	hidden  *mask.Set
	version store.Version
	readAt  time.Time
}

// Masker returns a new masker for the secrets, for credentials by their names, and for more.
func (s *Snapshot) Masker(more ...string) *mask.Masker {
	masker := mask.Following(s.hidden)
	masker.Add(more...)
	return masker
}

// Snapshot takes one read, unless something has changed.
func (i *Installation) Snapshot(ctx context.Context) (*Snapshot, error) {
	_, version, err := ledger.Get[ledger.Nothing](ctx, i.DB.Store, ledger.AnyCopy(ledger.InstallationKey))
	if err != nil {
		return nil, err
	}
	now := i.DB.Now()
	if latest := i.latest.Load(); latest != nil && latest.version == version && now.Sub(latest.readAt) < snapshotLife {
		return latest, nil
	}
	kept, err := i.Vault.Secrets(ctx)
	if err != nil {
		return nil, err
	}
	vars, err := readTexts(ctx, i.DB.Store, ledger.VarPrefix)
	if err != nil {
		return nil, err
	}
	maps.Copy(vars, i.FixedVars)
	secrets := map[string]string{}
	maps.Copy(secrets, kept)
	maps.Copy(secrets, i.FixedSecrets)

	hidden := mask.NewSet(slices.Collect(maps.Values(secrets))...)
	fresh := &Snapshot{Secrets: secrets, Vars: vars, hidden: hidden, version: version, readAt: now}
	i.latest.Store(fresh)
	return fresh, nil
}

func readTexts(ctx context.Context, s store.Store, prefix string) (map[string]string, error) {
	texts := map[string]string{}
	err := ledger.Each(ctx, s, store.Range{Partition: ledger.Installation, Prefix: prefix, Limit: 200}, func(item store.Item) error {
		text, err := ledger.Decode[ledger.Text](item)
		if err != nil {
			return err
		}
		texts[strings.TrimPrefix(item.Sort, prefix)] = text.Value
		return nil
	})
	return texts, err
}
