package document

import (
	"errors"
	"io"
	"os"
)

// maxFileSize is room for many documents of the largest size, and keeps a wrong file from filling the memory.
const maxFileSize = 16 << 20

// ErrFileTooLarge is ReadWhole's refusal.
var ErrFileTooLarge = errors.New("it is larger than the limit of 16 MB")

// ReadWhole reads a file of documents.
func ReadWhole(path string) ([]byte, error) {
	data, err := ReadFile(path, maxFileSize+1)
	if len(data) > maxFileSize {
		return nil, &os.PathError{Op: "read", Path: path, Err: ErrFileTooLarge}
	}
	return data, err
}

// ReadFile reads at most size bytes of a file. Callers ask for one past their limit, to tell that it was passed.
func ReadFile(path string, size int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}
