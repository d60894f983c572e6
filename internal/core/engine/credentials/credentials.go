// Package credentials follows credentials through a run, so that each is masked wherever it flows.
//
// No worker knows all that a run has seen. So whatever is stored unmasked lists the credentials in
// it, and whoever reads it tells them to the run's masker. A step then costs no more than the data
// that it reads, however long the run is.
//
// A server can also repeat a credential that the step did not send. For that the run remembers its
// first few, in a page that each worker reads.
package credentials

import (
	"slices"

	"bide/internal/base/mask"
)

// The bounds of what a run remembers, all of which is indexed at each wake. A value with more than
// rememberedAtOnce credentials is a list of other people's, which must not crowd out the run's own.
const (
	maxRemembered      = 32
	maxRememberedBytes = 32 << 10
	rememberedAtOnce   = 20
)

// rememberedList names the stored page of remembered credentials.
const rememberedList = "credentials"

// Pages is where a run keeps lists.
type Pages interface {
	// Read returns a stored page. It must see to it that nothing is stored after it has failed.
	Read(list string, number int) ([]any, error)
	// Write adds a page to what is stored next.
	Write(list string, number int, items []any)
}

// Tracker follows the credentials of one run, for one worker.
type Tracker struct {
	masker     *mask.Masker
	pages      Pages
	remembered []string
	// unread says that the run has a page of remembered credentials, and that the masker does not know them yet.
	unread bool
}

// NewTracker returns a tracker that teaches the masker.
func NewTracker(masker *mask.Masker, pages Pages) Tracker {
	return Tracker{masker: masker, pages: pages}
}

// ExpectRemembered says that an earlier worker has stored the page of remembered credentials. It is read when first needed.
func (t *Tracker) ExpectRemembered() { t.unread = true }

// Remembers says whether the run has a page of remembered credentials, as far as the masker knows.
func (t *Tracker) Remembers() bool { return len(t.remembered) > 0 }

// Masker returns the masker that knows the credentials in all that the run has read so far.
func (t *Tracker) Masker() *mask.Masker {
	if t.unread {
		t.unread = false
		t.remembered, _ = t.read(rememberedList, 0) // Pages deals with the error.
	}
	return t.masker
}

// Hide masks what a step sent and what it got, and learns the credentials in both.
func (t *Tracker) Hide(input, reply any) (sent, got mask.Hidden) {
	masker := t.Masker()
	sent = masker.Hide(input)
	got = masker.Hide(reply)
	if input != nil && len(got.Found) > 0 {
		// The reply may have shown something in the input to be a credential.
		sent.Value, _ = masker.Value(input)
	}
	return sent, got
}

// Learn tells the masker the credentials that stand under their names in the values.
func (t *Tracker) Learn(values ...any) { t.Masker().Hide(values) }

// LearnFrom tells the masker the credentials that another masker knows in the values.
func (t *Tracker) LearnFrom(other *mask.Masker, values ...any) {
	t.Masker().Add(other.Found(values)...)
}

// Remember adds credentials to those that every later worker is told of, as far as there is room.
func (t *Tracker) Remember(credentials []string) {
	if len(credentials) > rememberedAtOnce {
		return
	}
	known := len(t.remembered)
	for _, credential := range credentials {
		if t.hasRoomFor(credential) && !slices.Contains(t.remembered, credential) {
			t.remembered = append(t.remembered, credential)
		}
	}
	if len(t.remembered) > known {
		t.write(rememberedList, 0, t.remembered)
	}
}

func (t *Tracker) hasRoomFor(credential string) bool {
	return len(t.remembered) < maxRemembered && Size(t.remembered)+len(credential) <= maxRememberedBytes
}

// StoreBeside stores the credentials in a page of a list beside that page, and returns their size.
func (t *Tracker) StoreBeside(list string, number int, items []any) int {
	found := t.Masker().Found(items)
	t.write(beside(list), number, found)
	return Size(found)
}

// RecallBeside tells the masker what StoreBeside stored.
func (t *Tracker) RecallBeside(list string, number int) error {
	_, err := t.read(beside(list), number)
	return err
}

// RecallNamed stands in for RecallBeside where nothing was stored, as an earlier release never did.
func (t *Tracker) RecallNamed(items []any) { t.masker.Add(mask.Named(items)...) }

func beside(list string) string { return list + "/" + rememberedList }

func (t *Tracker) write(list string, number int, credentials []string) {
	items := make([]any, len(credentials))
	for i, credential := range credentials {
		items[i] = credential
	}
	t.pages.Write(list, number, items)
}

// read reads a page of credentials, and tells them to the masker.
func (t *Tracker) read(list string, number int) ([]string, error) {
	items, err := t.pages.Read(list, number)
	if err != nil {
		return nil, err
	}
	credentials := make([]string, len(items))
	for i, item := range items {
		credentials[i], _ = item.(string)
	}
	t.masker.Add(credentials...)
	return credentials, nil
}

// Size returns the bytes that the credentials take.
func Size(credentials []string) int {
	size := 0
	for _, credential := range credentials {
		size += len(credential)
	}
	return size
}
