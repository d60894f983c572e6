// Package ids makes ids, tokens and random numbers. An id sorts by the time at which it was made, so a time bounds a range of ids.
package ids

import (
	"encoding/base32"
	"encoding/binary"
	"io"
	"sync"
	"time"

	"github.com/oklog/ulid/v2"
)

// Source draws all that is random from one reader, so that a seeded one makes a simulation repeat. It is safe for concurrent use.
type Source struct {
	mu        sync.Mutex
	entropy   io.Reader
	monotonic *ulid.MonotonicEntropy
}

// NewSource returns a source that draws on the reader.
func NewSource(entropy io.Reader) *Source {
	return &Source{entropy: entropy, monotonic: ulid.Monotonic(entropy, 0)}
}

// New returns an id that sorts by time, and within a millisecond in the order of the calls.
func (s *Source) New(now time.Time) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return ulid.MustNew(ulid.Timestamp(now), s.monotonic).String()
}

// NewAfter is New, but sorts after last even if that came from a clock ahead of ours.
func (s *Source) NewAfter(last string, now time.Time) string {
	if id := s.New(now); id > last {
		return id
	}
	return s.New(ulid.Time(ulid.MustParse(last).Time() + 1))
}

// First returns what sorts before every id made from t on.
func First(t time.Time) string {
	var id ulid.ULID
	if t.Unix() > 0 {
		_ = id.SetTime(min(ulid.Timestamp(t), ulid.MaxTime())) // in range, so it cannot fail
	}
	return id.String()
}

// Parse accepts an id in either letter case.
func Parse(text string) (id string, valid bool) {
	parsed, err := ulid.ParseStrict(text)
	return parsed.String(), err == nil
}

func (s *Source) bytes(count int) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	random := make([]byte, count)
	if _, err := io.ReadFull(s.entropy, random); err != nil {
		panic("no randomness: " + err.Error())
	}
	return random
}

// Uint64 returns a random number.
func (s *Source) Uint64() uint64 { return binary.LittleEndian.Uint64(s.bytes(8)) }

// Fraction returns a number in [0, 1).
func (s *Source) Fraction() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

const secretBytes = 20

// Secret returns enough random bytes to make tokens from.
func (s *Source) Secret() []byte { return s.bytes(secretBytes) }

// Token returns a new token. Its kind is two letters.
func (s *Source) Token(kind string) string { return FormatToken(kind, s.Secret()) }

// FormatToken writes a secret in the shape that package mask always hides.
func FormatToken(kind string, secret []byte) string {
	return "bide_" + kind + "_" + base32.StdEncoding.EncodeToString(secret[:secretBytes])
}
