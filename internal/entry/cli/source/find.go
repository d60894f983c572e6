// Package source finds and reads the files that PATH arguments name.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bide/internal/base/suggest"
)

// file is one that was named, or found in a folder that was.
type file struct {
	path  string
	found bool
}

// Scenarios returns the files named, and each *.test.yaml in the folders named.
func Scenarios(paths []string) ([]string, error) {
	files, err := find(paths, isScenario)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("there is no *.test.yaml in %s", strings.Join(paths, ", "))
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.path
	}
	return names, err
}

func isScenario(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".test.yaml") || strings.HasSuffix(path, ".test.yml")
}

func mayHoldDocuments(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, extension(path)) && !isScenario(path)
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Hidden files are left out too: editors and archivers leave them beside the real ones.
func isHidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }

// find lists each file once, in the order of the arguments.
func find(paths []string, wanted func(name string) bool) ([]file, error) {
	var files []file
	seen := map[string]bool{}
	add := func(f file) error {
		absolute, err := filepath.Abs(f.path)
		if !seen[absolute] {
			files = append(files, f)
			seen[absolute] = true
		}
		return err
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("%w%s", unreadable(root, err), meant(root))
		case err != nil:
		case info.IsDir():
			err = walk(root, wanted, add)
		default:
			err = add(file{path: root})
		}
		if err != nil {
			return nil, unreadable(root, err)
		}
	}
	return files, nil
}

func walk(root string, wanted func(name string) bool, visit func(file) error) error {
	// Unlike filepath.WalkDir, this follows a root that is a symbolic link.
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := isHidden(filepath.Base(path)); {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir() || hidden || !wanted(path):
			return nil
		}
		return visit(file{path: filepath.Join(root, path), found: true})
	})
}

// meant suggests a file for a path that leads nowhere: one of a like name, with or without its extension.
func meant(path string) string {
	folder, name := filepath.Split(path)
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // then there is nothing to suggest
	byName := map[string]string{}
	for _, entry := range entries {
		byName[entry.Name()] = entry.Name()
		if mayHoldDocuments(entry.Name()) {
			byName[strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))] = entry.Name()
		}
	}
	if nearest, found := suggest.Nearest(name, slices.Collect(maps.Keys(byName))); found && byName[nearest] != name {
		return fmt.Sprintf("; did you mean %s?", folder+byName[nearest])
	}
	return ""
}

func unreadable(path string, err error) error {
	if failed, is := errors.AsType[*fs.PathError](err); is && failed.Path == path {
		err = failed.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
