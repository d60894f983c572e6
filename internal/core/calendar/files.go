package calendar

import (
	"path/filepath"

	"bide/internal/base/document"
)

// FilesIn returns the reader of iCalendar files for a calendar document in that folder.
func FilesIn(folder string) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		return document.ReadFile(path, MaxICalendarSize+1)
	}
}
