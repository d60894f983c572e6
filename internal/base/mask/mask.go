// Package mask hides secrets, credentials and Bide's own tokens in whatever is logged or shown.
package mask

import "slices"

// Mask stands where a secret stood.
const Mask = "***"

// A masker searches each shared set in a pass of its own, so it shares only a few, and only large ones.
const (
	maxShared     = 6
	minSharedSize = 4 << 10
)

// Masker hides secrets, whether plain, percent-encoded, JSON- or HTML-escaped or
// in base64, and Bide's own tokens. A nil *Masker hides only the tokens.
type Masker struct {
	shared []*Set
	own    Set
	// follows says that it hides credentials by their names too, and learns them.
	follows bool
}

// New returns a Masker for those secrets alone, which is safe for concurrent use. Blank ones are ignored.
func New(secrets ...string) *Masker {
	m := &Masker{}
	m.Add(secrets...)
	return m
}

// Following returns a Masker for the secrets of the sets, which also hides what stands under
// the name of a credential. It learns each credential that it sees, and from then on
// hides it wherever it stands. It is not safe for concurrent use.
func Following(sets ...*Set) *Masker {
	return &Masker{shared: slices.Clip(sets), follows: true}
}

// Add makes m hide more secrets.
func (m *Masker) Add(secrets ...string) { m.add(secrets) }

func (m *Masker) add(secrets []string) (grown bool) {
	for _, secret := range secrets {
		isShared := slices.ContainsFunc(m.shared, func(set *Set) bool { return set.has[secret] })
		if !isShared && m.own.add(secret) {
			grown = true
		}
	}
	return grown
}

// Include makes m hide the secrets of a set. For a large set that takes constant time.
func (m *Masker) Include(set *Set) {
	switch {
	case slices.Contains(m.shared, set):
	case set.size >= minSharedSize && len(m.shared) < maxShared:
		m.shared = append(m.shared, set)
	default:
		m.add(set.secrets)
	}
}

// HoldsShared says whether text holds a secret of one of the sets that m shares with others.
func (m *Masker) HoldsShared(text string) bool {
	return len((&Masker{shared: m.shared}).Found(text)) > 0
}

// Text returns s with each secret replaced by Mask. Secrets that overlap become one Mask.
func (m *Masker) Text(s string) string {
	masked, _ := m.Value(s)
	return masked.(string)
}

// Value is Hide for a caller that does not ask what was found.
func (m *Masker) Value(v any) (masked any, changed bool) {
	hidden := m.Hide(v)
	return hidden.Value, hidden.Changed
}

// Found is Hide for a caller that asks only which secrets v holds.
func (m *Masker) Found(v any) []string { return m.Hide(v).Found }

// Hidden is a value with its secrets masked.
type Hidden struct {
	Value   any
	Changed bool
	// Found lists, sorted, the secrets and credentials that the value held, as the masker knows them.
	// Whoever stores the real value stores them with it, so that its next reader can hide them too.
	Found []string
}

// Hide masks the strings, object keys and numbers of the JSON value v. A number
// whose digits hold a secret becomes a string. v is never changed: the result
// shares with it every part that holds no secret.
func (m *Masker) Hide(v any) Hidden {
	if m == nil {
		m = &Masker{}
	}
	s := search{Masker: m}
	masked, changed := s.value(v, elsewhere)
	if m.add(s.named) {
		// What has just been learnt may stand in other places of the same value.
		s = search{Masker: m}
		masked, changed = s.value(v, elsewhere)
	}
	return Hidden{Value: masked, Changed: changed, Found: s.found()}
}

// Named returns, sorted, the credentials that stand under their names in the JSON value v.
func Named(v any) []string {
	s := search{Masker: Following()}
	s.value(v, elsewhere)
	return s.found()
}
