package command

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bide/internal/base/value"
)

// InputHelp describes --input.
const InputHelp = "the run's trigger.body: `JSON`, @FILE, or @- for standard input"

// ReadText reads text as people save it, up to a byte past the limit of a value.
func ReadText(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())), value.MaxSize+1))
}

// readArgument returns the argument itself, or the text of the file for @FILE, or standard input for @-.
func readArgument(argument string) ([]byte, error) {
	path, isFile := strings.CutPrefix(argument, "@")
	switch {
	case !isFile:
		return []byte(argument), nil
	case path == "-":
		return ReadText(os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadText(file)
}

// ReadJSON reads an argument that is JSON, @FILE or @-. Name is what the help calls it.
func ReadJSON(name, argument string) (any, error) {
	data, err := readArgument(argument)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	decoded, err := value.Decode(data)
	switch {
	case err == nil:
		return decoded, nil
	case strings.HasPrefix(argument, "@"):
		return nil, fmt.Errorf("%s %s: %w", name, argument, err)
	}
	return nil, Usagef("%s: %w; give JSON in single quotes, or a file as @FILE", name, err)
}
