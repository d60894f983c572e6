package payload_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"bide/internal/base/payload"
	"bide/internal/base/value"
)

func gzipped(t *testing.T, text string) []byte {
	t.Helper()
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, err := io.WriteString(writer, text)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestReadGivesTheBytesAsSentAndAfterGzip(t *testing.T) {
	compressed := gzipped(t, "hello")
	for encoding, body := range map[string][]byte{"": []byte("hello"), "identity": []byte("hello"), "gzip": compressed, " X-GZIP": compressed} {
		sent, plain, err := payload.Read(bytes.NewReader(body), encoding)
		if err != nil || !bytes.Equal(sent, body) || string(plain) != "hello" {
			t.Errorf("%q: got %q, %q, %v", encoding, sent, plain, err)
		}
	}
}

func TestAnEmptyBodyIsEmptyInAnyEncoding(t *testing.T) {
	if _, plain, err := payload.Read(strings.NewReader(""), "gzip"); err != nil || len(plain) != 0 {
		t.Errorf("got %q, %v", plain, err)
	}
}

func TestReadStopsAtTheLimit(t *testing.T) {
	full := strings.Repeat("a", value.MaxSize)
	if _, plain, err := payload.Read(bytes.NewReader(gzipped(t, full)), "gzip"); err != nil || len(plain) != value.MaxSize {
		t.Errorf("at the limit: got %d bytes, %v", len(plain), err)
	}
	if _, _, err := payload.Read(bytes.NewReader(gzipped(t, full+"a")), "gzip"); !errors.Is(err, value.ErrTooLarge) {
		t.Errorf("past it after gzip: got %v", err)
	}
	endless := io.MultiReader(strings.NewReader(full+"a"), iotest.ErrReader(errors.New("read too far")))
	if _, _, err := payload.Read(endless, ""); !errors.Is(err, value.ErrTooLarge) {
		t.Errorf("past it as sent: got %v", err)
	}
}

func TestABodyThatCannotBeDecompressedIsAnErrorThatKeepsWhatWasSent(t *testing.T) {
	for encoding, want := range map[string]error{"br": payload.ErrUnsupported, "gzip": payload.ErrCorrupt} {
		if sent, _, err := payload.Read(strings.NewReader("hello"), encoding); !errors.Is(err, want) || string(sent) != "hello" {
			t.Errorf("%s: got %q, %v", encoding, sent, err)
		}
	}
}
