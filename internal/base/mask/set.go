package mask

import (
	"encoding/binary"
	"hash/maphash"
)

const (
	// pieceSize is the most that is looked for at once. A longer form is looked for in
	// pieces of this size, so the work at each place of a text is bounded.
	pieceSize = 64
	// openingSize is how many bytes of a text tell which lengths are worth looking up.
	openingSize = 8
)

var seed = maphash.MakeSeed()

// Set is a number of secrets that any number of maskers can share, also concurrently.
//
// It is indexed by hashes and not by an automaton such as Aho-Corasick. A run's set grows
// with each step, which would rebuild an automaton, and a reply may be megabytes of
// passwords, whose automaton would be eighty times as large.
type Set struct {
	secrets []string
	// size is the length of all the secrets together.
	size int
	has  map[string]bool
	// pieces has each piece under its hash. A collision would only hide more.
	pieces map[uint64]piece
	// lengths has, for the first openingSize bytes of pieces, bit n-1 set if one is n bytes long.
	// shortLengths is the same for all the pieces that are shorter than that.
	lengths      map[uint64]uint64
	shortLengths uint64
	// firstPairs has a bit for the first two bytes of each piece, to skip text quickly.
	firstPairs *[256]uint64
}

// piece is a form, or a part of a long one.
type piece struct {
	// first and second are the places in Set.secrets of the secrets that have it, and are alike if only one has. Two do where
	// one is an encoding of the other. Any more share it by chance, as tokens do a header, and have other pieces to be found by.
	first, second int32
	edges
}

// NewSet returns the set of those secrets.
func NewSet(secrets ...string) *Set {
	set := &Set{}
	for _, secret := range secrets {
		set.add(secret)
	}
	return set
}

// Bytes is about how much memory the set takes.
func (s *Set) Bytes() int {
	const empty, perEntry = 256, 48
	return empty + s.size + perEntry*(len(s.secrets)+len(s.pieces)+len(s.lengths))
}

// add indexes a secret, and says whether it is new.
func (s *Set) add(secret string) bool {
	if s.has[secret] {
		return false
	}
	forms := formsOf(secret)
	if len(forms) == 0 {
		return false
	}
	if s.has == nil {
		s.has = map[string]bool{}
		s.pieces = map[uint64]piece{}
		s.lengths = map[uint64]uint64{}
		s.firstPairs = new([256]uint64)
	}
	s.has[secret] = true
	s.size += len(secret)
	s.secrets = append(s.secrets, secret)
	for _, f := range forms {
		s.addForm(f, int32(len(s.secrets)-1))
	}
	return true
}

// addForm cuts a form into pieces that overlap, so that they become one Mask.
func (s *Set) addForm(f form, secret int32) {
	last := max(len(f.text)-pieceSize, 0)
	for start := 0; start < last; start += pieceSize - 1 {
		s.addPiece(f.text[start:start+pieceSize], secret, edges{sharesBefore: f.sharesBefore && start == 0})
	}
	s.addPiece(f.text[last:], secret, edges{sharesBefore: f.sharesBefore && last == 0, sharesAfter: f.sharesAfter})
}

func (s *Set) addPiece(text string, secret int32, e edges) {
	hash := maphash.String(seed, text)
	if p, known := s.pieces[hash]; known {
		if p.second == p.first {
			p.second = secret
			s.pieces[hash] = p
		}
		return
	}
	s.pieces[hash] = piece{first: secret, second: secret, edges: e}

	length := uint64(1) << (len(text) - 1)
	if len(text) < openingSize {
		s.shortLengths |= length
	} else {
		s.lengths[binary.LittleEndian.Uint64(view(text))] |= length
	}
	if len(text) == 1 {
		s.firstPairs[text[0]] = ^uint64(0)
	} else {
		s.firstPairs[text[0]] |= 1 << (text[1] % 64)
	}
}

// nextStart returns the first place from at on where a piece may start, or the end of text.
func (s *Set) nextStart(text []byte, at int) int {
	pairs := s.firstPairs
	for at+1 < len(text) && pairs[text[at]]>>(text[at+1]%64)&1 == 0 {
		at++
	}
	return at
}

// lengthsIn returns, as bits, the lengths of the pieces that the window may start with.
func (s *Set) lengthsIn(window []byte) uint64 {
	lengths := s.shortLengths
	if len(window) >= openingSize {
		lengths |= s.lengths[binary.LittleEndian.Uint64(window)]
	}
	return lengths & (1<<len(window) - 1)
}
