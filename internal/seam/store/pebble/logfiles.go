package pebble

import (
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// logCategory is what Pebble calls its write-ahead logs when it creates one.
const logCategory vfs.DiskWriteCategory = "pebble-wal"

// quickLogs is a file system whose write-ahead logs need fewer and cheaper syncs.
type quickLogs struct{ vfs.FS }

// Create fills a log with zeros, since a sync that makes a file longer must write its metadata too.
// Pebble avoids that by reusing logs, but only after the first few are full. Until then, without
// the zeros, a lone run of the benchmark's chain takes about a sixth longer. The rate under load is the same.
func (q quickLogs) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := q.FS.Create(name, category)
	if err != nil || category != logCategory {
		return file, err
	}
	return filled(file), nil
}

// ReuseForWrite fills a log too, since one that replaceableLogs made is short.
func (q quickLogs) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := q.FS.ReuseForWrite(oldName, name, category)
	if err != nil {
		return nil, err
	}
	return filled(file), nil
}

// filled adds zeros up to a log's usual length. The log is as good without, so a disk with no room for them is no error.
func filled(file vfs.File) logFile {
	info, err := file.Stat()
	if err != nil {
		return logFile{file}
	}
	zeros := make([]byte, 4<<10) // after larger writes, syncs on Linux are slower
	for at := info.Size(); at < memTableBytes && err == nil; at += int64(len(zeros)) {
		_, err = file.WriteAt(zeros, at)
	}
	return logFile{file}
}

type logFile struct{ vfs.File }

// SyncData first lets ready goroutines run, so that more commits share the next sync. On an idle machine that takes no time.
// Without it the benchmark's chain takes a tenth more CPU under load.
func (f logFile) SyncData() error {
	runtime.Gosched()
	return f.File.SyncData()
}

// mostLogs is more than the logs that Pebble keeps: the live one, and up to three for reuse.
const mostLogs = 6

// replaceableLogs is a file system that can rid the write-ahead logs of old data. Pebble
// keeps its logs to use them again, and they hold what was written to them until that is overwritten.
type replaceableLogs struct {
	vfs.FS
	dir       string
	replacing atomic.Bool
}

// ReuseForWrite may delete the old file and make a new one, as its contract allows.
func (r *replaceableLogs) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if !r.replacing.Load() {
		return r.FS.ReuseForWrite(oldName, name, category)
	}
	if err := r.Remove(oldName); err != nil {
		return nil, err
	}
	// It will soon be a spare, so it is not made as a log: it gets no zeros and no room in advance.
	file, err := r.Create(name, vfs.WriteCategoryUnspecified)
	if err != nil {
		return nil, err
	}
	return spareLog{file}, nil
}

type spareLog struct{ vfs.File }

func (spareLog) Preallocate(_, _ int64) error { return nil }

// replaceAll leaves one new log and empty spares. Each flush moves Pebble on to its oldest spare.
func (r *replaceableLogs) replaceAll(flush func() error) error {
	if err := r.removePresent(flush); err != nil {
		return err
	}
	return flush()
}

func (r *replaceableLogs) removePresent(flush func() error) error {
	r.replacing.Store(true)
	defer r.replacing.Store(false)
	old, err := r.List(r.dir)
	if err != nil {
		return err
	}
	for range mostLogs {
		if err := flush(); err != nil {
			return err
		}
		names, err := r.List(r.dir)
		if err != nil {
			return err
		}
		isOldLog := func(name string) bool { return strings.HasSuffix(name, ".log") && slices.Contains(old, name) }
		if !slices.ContainsFunc(names, isOldLog) {
			break
		}
	}
	return nil
}
