package calendars

import (
	"errors"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/core/calendar"
)

var closed = document.Path{"closed"}

// withoutFiles takes the text of each iCalendar file out of a stored document, where it would bury the rest.
func withoutFiles(source string) (text string, files map[string][]byte, err error) {
	draft, err := document.OpenDraft(source, calendar.MaxSourceSize)
	if err != nil {
		return "", nil, err
	}
	root, _ := draft.Read()
	files = map[string][]byte{}
	for i := range root.At(closed...).Len() {
		item := closed.To(strconv.Itoa(i))
		name := root.At(item.To("ics")...).Written()
		content := root.At(item.To("text")...).Written()
		if name == "" || content == "" || files[name] != nil {
			continue
		}
		files[name] = []byte(content)
		if err := draft.Unset(item.To("text")); err != nil {
			return "", nil, err
		}
	}
	return draft.Text(), files, nil
}

// withFileNamed adds an item for a file to the closures, unless there is one.
func withFileNamed(text, name string) (string, error) {
	draft, err := document.OpenDraft(text, calendar.MaxSourceSize)
	if err != nil {
		return "", err
	}
	root, _ := draft.Read()
	count := root.At(closed...).Len()
	for i := range count {
		if root.At(closed.To(strconv.Itoa(i), "ics")...).Written() == name {
			return text, nil
		}
	}
	item, err := document.YAMLValue("ics: "+strconv.Quote(name), calendar.MaxYAMLSize)
	if err == nil {
		err = draft.Paste(closed, count, document.NewItem(item))
	}
	return draft.Text(), err
}

// compile reads no path: a name means one of the files that are stored or uploaded.
func compile(text string, files map[string][]byte) (*calendar.Calendar, document.Problems, error) {
	doc, err := document.One("", []byte(text))
	if err != nil {
		return nil, nil, err
	}
	compiled, problems := calendar.Compile(doc, func(name string) ([]byte, error) {
		if content, known := files[name]; known {
			return content, nil
		}
		return nil, errors.New("no file of that name has been uploaded")
	})
	return compiled, problems, problems.Err()
}
