package service

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"bide/internal/base/mask"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// cacheAge bounds how long a secret that was changed in the vault itself goes unnoticed.
const cacheAge = 5 * time.Minute

var installationKey = store.Key{Partition: ledger.Installation, Sort: ledger.Head}

// installation is a snapshot of the secrets and variables.
type installation struct {
	secrets, vars map[string]string
	// hidden has every secret, since one can come back through a reply, a record or a child.
	hidden  *mask.Set
	version store.Version
	readAt  time.Time
}

// masker returns a new masker for the secrets, credentials by their names, and more.
func (i *installation) masker(more ...string) *mask.Masker {
	masker := mask.Following(i.hidden)
	masker.Add(more...)
	return masker
}

func (s *Service) installed(ctx context.Context) (*installation, error) {
	_, version, err := ledger.Get[ledger.Nothing](ctx, s.store, ledger.AnyCopy(installationKey))
	if err != nil {
		return nil, err
	}
	now := s.now()
	if cached := s.installation.Load(); cached != nil && cached.version == version && now.Sub(cached.readAt) < cacheAge {
		return cached, nil
	}
	fresh := &installation{version: version, readAt: now, secrets: map[string]string{}}
	kept, err := s.config.Vault.Secrets(ctx)
	if err != nil {
		return nil, err
	}
	if fresh.vars, err = readTexts(ctx, s.store, ledger.VarPrefix); err != nil {
		return nil, err
	}
	maps.Copy(fresh.secrets, kept)
	maps.Copy(fresh.secrets, s.config.Secrets)
	maps.Copy(fresh.vars, s.config.Vars)
	fresh.hidden = mask.NewSet(slices.Collect(maps.Values(fresh.secrets))...)
	s.installation.Store(fresh)
	return fresh, nil
}

func (s *Service) changeInstallation(ctx context.Context, action, name string, writes ...store.Write) error {
	return s.update(ctx, func(b *batch) error {
		b.removal = strings.HasSuffix(action, ".delete")
		b.add(writes...)
		b.add(ledger.WithCopies(ledger.Put(installationKey, &ledger.Nothing{}))...)
		s.audit(ctx, b, action, name, "")
		return nil
	})
}

func textKey(prefix, name string) store.Key {
	return store.Key{Partition: ledger.Installation, Sort: prefix + name}
}

func readTexts(ctx context.Context, s store.Store, prefix string) (map[string]string, error) {
	texts := map[string]string{}
	return texts, ledger.Each(ctx, s, store.Range{Partition: ledger.Installation, Prefix: prefix, Limit: 200}, func(item store.Item) error {
		text, err := ledger.Decode[ledger.Text](item)
		if err == nil {
			texts[item.Sort[len(prefix):]] = text.Value
		}
		return err
	})
}
