package engine

import (
	"slices"

	"bide/internal/base/mask"
	"bide/internal/core/workflow"
)

// A credential is masked wherever it flows, though no worker knows all that a run has seen.
// Whatever is stored unmasked lists the credentials in it, and whoever reads it tells them to the
// run's masker. So a step costs no more than the data that it reads, however long the run is.
//
// A server can also repeat a credential that the step did not send. For that the run
// remembers its first few, in a page that each worker reads.

// The bounds of what a run remembers, all of which is indexed at each wake. A value with more than
// rememberedAtOnce credentials is a list of other people's, which must not crowd out the run's own.
const (
	maxRemembered      = 32
	maxRememberedBytes = 32 << 10
	rememberedAtOnce   = 20
)

// rememberedList names the page of remembered credentials.
const rememberedList = "credentials"

// Masker returns the masker that knows the credentials in all that the run has read so far.
func (r *Run) Masker() *mask.Masker {
	if r.state.Totals.Remembers && r.state.remembered == nil && r.env.Archive != nil {
		r.state.remembered, _ = r.readCredentials(rememberedList, 0)
	}
	return r.env.Masker
}

// logData gives the record a step's input and its output or error: masked for
// the history, and real for later steps.
func (r *Run) logData(record *Line, step *workflow.Step, input, data any) {
	logged, keep := r.logged(step), r.needed(step)
	if !logged && !keep {
		return
	}
	masker := r.Masker()
	sent := masker.Hide(input)
	got := masker.Hide(data)
	if input != nil && len(got.Found) > 0 {
		// The reply may have shown something in the input to be a credential.
		sent.Value, _ = masker.Value(input)
	}
	if logged {
		record.Input, record.Shown = r.encode(sent.Value), r.encode(got.Value)
		// Kept even if nothing reads it, since the run may be resumed on a version that does.
		keep = got.Changed
	}
	if keep && record.Status.Ended() {
		record.Kept, record.Hidden = r.encode(data), got.Found
	}

	// A secret that is only sent must not be copied out of the vault. A wait keeps its key, and shows it in the run's reason.
	if record.Status != Waiting {
		sent.Found = slices.DeleteFunc(sent.Found, masker.HoldsShared)
	}
	r.rememberCredentials(sent.Found)
	r.rememberCredentials(got.Found)
}

// noteCredentials lets the credentials in an attempt be known to whoever sees it end, or is sent its event.
func (r *Run) noteCredentials(a *Attempt) {
	a.masker = r.Masker()
	if emit, isEmit := a.Call.(*workflow.EmitCall); isEmit {
		emit.MarkCredentials(a.masker)
	}
}

// recallCredentials is for a run that was loaded anew while the attempt was in flight. Its
// masker has not read what the attempt was made from, and a secret may have been replaced.
func (r *Run) recallCredentials(a *Attempt, outcome Outcome) {
	if a.masker == r.Masker() {
		return
	}
	data := outcome.Output
	if outcome.Failure != nil {
		data = outcome.Failure.value()
	}
	r.Masker().Add(a.masker.Found([]any{a.Call.Input(), data})...)
}

// learnFrom tells the masker the credentials of a failed step, before its message becomes a reason.
func (r *Run) learnFrom(input any, failure *Failure) {
	r.Masker().Hide([]any{input, failure.Body})
}

func (r *Run) rememberCredentials(credentials []string) {
	if len(credentials) == 0 || len(credentials) > rememberedAtOnce {
		return
	}
	remembered := r.state.remembered
	for _, credential := range credentials {
		hasRoom := len(remembered) < maxRemembered && totalLength(remembered)+len(credential) <= maxRememberedBytes
		if hasRoom && !slices.Contains(remembered, credential) {
			remembered = append(remembered, credential)
		}
	}
	if len(remembered) == len(r.state.remembered) {
		return
	}
	r.state.remembered = remembered
	r.state.Totals.Remembers = true
	r.changes.Pages = slices.DeleteFunc(r.changes.Pages, func(page Page) bool { return page.List == rememberedList })
	r.writeCredentials(rememberedList, 0, remembered)
}

// storeListCredentials stores, beside each page of a loop's list, the credentials in it. Most lists have none, and get no such pages.
func (r *Run) storeListCredentials(loop *Loop) {
	masker := r.Masker()
	if loop.Hidden = len(masker.Found(loop.items)) > 0; !loop.Hidden {
		return
	}
	for first := 0; first < len(loop.items); first += loop.PageSize {
		found := masker.Found(loop.items[first:min(first+loop.PageSize, len(loop.items))])
		r.writeCredentials(loop.credentialsList(), first/loop.PageSize, found)
		r.state.Totals.Bytes += totalLength(found)
	}
}

// recallListCredentials tells the masker the credentials in a page of a loop's list.
func (r *Run) recallListCredentials(loop *Loop, number int, items []any) error {
	if !loop.Hidden {
		// A list that an earlier release stored has no credentials listed.
		r.env.Masker.Add(mask.Named(items)...)
		return nil
	}
	_, err := r.readCredentials(loop.credentialsList(), number)
	return err
}

func (l *Loop) credentialsList() string { return l.List + "/" + rememberedList }

func (r *Run) writeCredentials(list string, number int, credentials []string) {
	items := make([]any, len(credentials))
	for i, credential := range credentials {
		items[i] = credential
	}
	r.changes.Pages = append(r.changes.Pages, Page{List: list, Number: number, Items: r.encode(items)})
}

// readCredentials reads a page of credentials, and tells them to the masker.
func (r *Run) readCredentials(list string, number int) ([]string, error) {
	items, err := r.env.Archive.Page(list, number)
	credentials := make([]string, len(items))
	for i, item := range items {
		credentials[i], _ = item.(string)
	}
	r.env.Masker.Add(credentials...)
	return credentials, r.check(err)
}

func totalLength(texts []string) (length int) {
	for _, text := range texts {
		length += len(text)
	}
	return length
}
