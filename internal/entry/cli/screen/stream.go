package screen

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"bide/internal/base/words"
)

// Stream is standard output or standard error. It is safe for concurrent use.
type Stream struct {
	file *os.File

	mu    sync.Mutex
	clean io.Writer
	// status says that the cursor stands after a status line, which the next write replaces.
	status bool
	err    error
}

// NewStream returns a stream that writes to the file.
func NewStream(file *os.File) *Stream {
	unwanted := runes.Predicate(func(r rune) bool { return words.Steers(r) && r != '\n' && r != '\t' })
	return &Stream{file: file, clean: transform.NewWriter(file, runes.Remove(unwanted))}
}

// IsTerminal says whether a person is at the other end of the file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// IsTerminal says whether a person reads the stream.
func (s *Stream) IsTerminal() bool { return IsTerminal(s.file) }

// Write writes text without its control characters, other than line ends and tabs.
func (s *Stream) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.put(s.clean, text)
	return len(text), s.err
}

func (s *Stream) put(w io.Writer, text []byte) {
	if s.status {
		s.status = false
		s.put(s.file, []byte("\r\x1b[K"))
	}
	if s.err == nil {
		_, s.err = w.Write(text)
	}
}

// Err returns the first failure to write, after which nothing more was written.
func (s *Stream) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Linef writes a formatted line.
func (s *Stream) Linef(format string, args ...any) { _, _ = fmt.Fprintf(s, format+"\n", args...) }

// Verbatim writes text that is meant for a file, and is cleaned only on a terminal.
func (s *Stream) Verbatim(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.IsTerminal() {
		s.put(s.clean, []byte(text))
	} else {
		s.put(s.file, []byte(text))
	}
}

// Status shows a line of progress in place of the last, on a terminal only. The empty line clears it.
func (s *Stream) Status(line string) {
	if s.IsTerminal() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.put(s.clean, []byte(line))
		s.status = true
	}
}

// unescaped matches the characters that steer, and that JSON lets stand in a string.
var unescaped = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// JSON writes a value as indented JSON, with all its text kept and every character that steers escaped.
func (s *Stream) JSON(v any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	s.Verbatim(unescaped.ReplaceAllStringFunc(encoded.String(), func(c string) string { return fmt.Sprintf(`\u%04x`, []rune(c)[0]) }))
	return nil
}

// Confirm asks a question on the stream, and says whether the answer is yes.
func (s *Stream) Confirm(answers io.Reader, question string) bool {
	_, _ = fmt.Fprintf(s, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(answers).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
