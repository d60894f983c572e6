package chaos

import (
	"cmp"
	"context"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
)

// disk is the store that outlives every process. It has no faults, apart from a power cut.
type disk struct {
	ctx   context.Context
	store store.Store
	// files and pebble are nil if it is another store, whose power cannot be cut.
	files  *vfs.MemFS
	pebble *pebble.Store
	// run calls a function that uses the store, and returns when that has.
	run func(func())
}

func directly(use func()) { use() }

// mount gives the world an empty Pebble store, and returns the function that closes it.
func (w *world) mount() (unmount func()) {
	w.disk = &disk{ctx: w.ctx, run: directly}
	if err := w.disk.open(vfs.NewCrashableMem()); err != nil {
		w.fail("%v", err)
		return func() {}
	}
	return func() { w.err = cmp.Or(w.err, w.disk.pebble.Close()) }
}

func (d *disk) open(files *vfs.MemFS) error {
	opened, err := pebble.Open(pebble.Config{Dir: "data", FS: files})
	if err != nil {
		return err
	}
	d.files = files
	d.pebble, d.store = opened, opened
	return nil
}

// cutPower drops every write that was not synced.
func (w *world) cutPower() {
	w.saw("power cut")
	d := w.disk
	var err error
	d.run(func() {
		synced := d.files.CrashClone(vfs.CrashCloneCfg{})
		err = cmp.Or(d.pebble.Close(), d.open(synced))
	})
	if err != nil {
		w.fail("after a power cut: %v", err)
	}
}

func (d *disk) Get(_ context.Context, key store.Key) (item store.Item, err error) {
	d.run(func() { item, err = d.store.Get(d.ctx, key) })
	return item, err
}

func (d *disk) Range(_ context.Context, r store.Range) (items []store.Item, err error) {
	d.run(func() { items, err = d.store.Range(d.ctx, r) })
	return items, err
}

func (d *disk) List(_ context.Context, l store.Listing) (page store.Page, err error) {
	d.run(func() { page, err = d.store.List(d.ctx, l) })
	return page, err
}

func (d *disk) Due(_ context.Context, after store.DueEntry, until time.Time, limit int) (entries []store.DueEntry, err error) {
	d.run(func() { entries, err = d.store.Due(d.ctx, after, until, limit) })
	return entries, err
}

func (d *disk) Commit(_ context.Context, writes ...store.Write) (version store.Version, err error) {
	d.run(func() { version, err = d.store.Commit(d.ctx, writes...) })
	return version, err
}
