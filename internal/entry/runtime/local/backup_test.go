package local

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/service"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workIn opens a folder, and works on its runs until the test ends.
func workIn(t *testing.T, folder Folder) *Runtime {
	r, err := Open(Config{Folder: folder, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	var working sync.WaitGroup
	working.Go(func() { r.Work(t.Context()) })
	t.Cleanup(func() {
		working.Wait()
		must(t, r.Close())
	})
	return r
}

func restore(t *testing.T, backup io.Reader) Folder {
	folder := Folder(t.TempDir())
	unzipped, err := gzip.NewReader(backup)
	must(t, err)
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return folder
		}
		must(t, err)
		data, err := io.ReadAll(archive)
		must(t, err)
		if header.Typeflag == tar.TypeDir {
			must(t, os.Mkdir(folder.path(header.Name), 0o700))
		} else {
			must(t, os.WriteFile(folder.path(header.Name), data, 0o600))
		}
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// load starts runs from several callers at once.
type load struct {
	mu           sync.Mutex
	acknowledged []acknowledgement
}

type acknowledgement struct{ run, input string }

func (l *load) sofar() []acknowledgement {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.acknowledged)
}

func (l *load) call(ctx context.Context, svc *service.Service, caller int) {
	for i := 0; ctx.Err() == nil; i++ {
		// Large enough that the store flushes tables and reuses its logs during the test.
		input := strings.Repeat(fmt.Sprintf("%d-%d ", caller, i), 4000)
		if admitted, err := svc.Manual.Start(ctx, "chain", input, ""); err == nil {
			l.mu.Lock()
			l.acknowledged = append(l.acknowledged, acknowledgement{admitted.Run, input})
			l.mu.Unlock()
		}
	}
}

func TestEveryRunAcknowledgedBeforeABackupUnderLoadIsWholeInItAndFinishes(t *testing.T) {
	folder := Folder(t.TempDir())
	original := workIn(t, folder)
	w, _, err := workflow.Parse("", []byte(`name: chain
steps:
  - {id: first, set: {text: "${{ trigger.body }}"}}
  - {id: pause, wait: {for: 200ms}}
  - {id: last, set: {text: "${{ steps.first.output.text }}"}}`))
	must(t, err)
	_, err = original.Service.Workflows.Apply(t.Context(), w, apitypes.ApplyOptions{})
	must(t, err)

	var l load
	var callers sync.WaitGroup
	loading, stop := context.WithCancel(t.Context())
	defer callers.Wait()
	defer stop()
	for caller := range 8 {
		callers.Go(func() { l.call(loading, original.Service, caller) })
	}
	var backups [3]bytes.Buffer
	var before [3][]acknowledgement
	for i := range backups {
		eventually(t, "more runs", func() bool { return len(l.sofar()) >= 200*(i+1) })
		before[i] = l.sofar()
		must(t, original.Backup(t.Context(), &backups[i]))
	}
	stop()
	if left, err := os.ReadDir(folder.checkpoints()); err != nil || len(left) > 0 {
		t.Errorf("the backups left %v behind; %v", left, err)
	}

	for i := range backups {
		svc := workIn(t, restore(t, &backups[i])).Service
		for _, a := range before[i] {
			var run apitypes.Run
			eventually(t, "run "+a.run, func() bool {
				run, err = svc.History.Run(t.Context(), a.run)
				must(t, err)
				return run.Status.Ended()
			})
			if run.Status != "succeeded" || string(run.Steps[2].Output) != `{"text":"`+a.input+`"}` {
				t.Fatalf("in backup %d, run %s is %s with %.80s", i, a.run, run.Status, run.Steps[2].Output)
			}
		}
	}
}

func TestWhatACrashLeftOfABackupIsDeletedAtTheNextStart(t *testing.T) {
	folder := Folder(t.TempDir())
	must(t, os.MkdirAll(filepath.Join(folder.checkpoints(), "1"), 0o700))
	workIn(t, folder)
	if _, err := os.Stat(folder.checkpoints()); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("looking for it gave %v", err)
	}
}
