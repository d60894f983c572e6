package scenario

import (
	"errors"
	"os"
	"path/filepath"

	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
)

// files reads each file that a scenario file names once, and reports its problems once.
type files struct {
	dir      string
	read     map[string]file
	problems document.Problems
}

type file struct {
	documents []storable
	problems  document.Problems
	reported  bool
}

func (fs *files) open(name string) (file, error) {
	if f, known := fs.read[name]; known {
		return f, nil
	}
	path := beside(fs.dir, name)
	data, err := document.ReadWhole(path)
	if errors.Is(err, os.ErrNotExist) {
		err = errors.New("there is no file " + path)
	}
	if err != nil {
		return file{}, err
	}
	fs.read[name] = compileFile(path, filepath.Dir(path), data)
	return fs.read[name], nil
}

func (fs *files) report(name string) {
	if f, known := fs.read[name]; known && !f.reported {
		f.reported = true
		fs.read[name] = f
		fs.problems = append(fs.problems, f.problems...)
	}
}

// compileFile reads the files that its calendars name from dir.
func compileFile(path, dir string, data []byte) file {
	docs, err := document.Split(path, data)
	f := file{problems: problemsIn(err)}
	for _, doc := range docs {
		if calendar.Is(doc) {
			if c, _ := calendar.Compile(doc, calendar.FilesIn(dir)); c != nil {
				f.documents = append(f.documents, storableCalendar(c))
			}
		} else if w, _ := workflow.CompileNew(doc); w != nil {
			f.documents = append(f.documents, storableWorkflow(w))
		}
		f.problems = append(f.problems, errorsOf(doc.Problems())...)
	}
	return f
}

func beside(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
