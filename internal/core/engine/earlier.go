package engine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// Earlier is a digest of what a run has done, for a resume, a restart or a move to another version.
// It is never changed once it is read, so workers may share one.
type Earlier struct {
	// Steps holds each step that has ended, by its path.
	Steps map[string]EarlierStep
	// progress has the paths that succeeded, acted those that may have had an effect, and shut those that have ever shut their list.
	progress, acted, shut pathSet
}

// EarlierStep is a step's last line, without its data. The zero EarlierStep is a step that was not reached.
type EarlierStep struct {
	Result
	// StartedAt is when it first began, and zero if it was only skipped.
	StartedAt time.Time
	Attempts  int
	// Key is nil if the step has made no use of it.
	Key *KeyUse
	// Stale says that a later step has failed since this one's read of a record was out of date.
	Stale  bool
	Child  string
	Loop   *Loop
	Winner int
	Shut   bool

	// Rejections counts the final 4xx replies in lines that have no Key.
	Rejections int
}

// PathPast is what an Earlier says of one path. Its flags also answer for the paths that go on
// from it with more indices, so those of "send.3" cover all of "send.3.*".
type PathPast struct {
	Step         EarlierStep
	Progressed   bool
	MayHaveActed bool
	WasShut      bool
}

// PastLayout must be raised whenever PathPast, or how it is worked out, changes, since an archive may store it.
const PastLayout = 2

// At returns the past of a path.
func (e *Earlier) At(path string) PathPast {
	return PathPast{Step: e.Steps[path], Progressed: e.progress[path], MayHaveActed: e.acted[path], WasShut: e.shut[path]}
}

// Paths returns, in no order, all those whose past is not zero.
func (e *Earlier) Paths() []string {
	all := pathSet{}
	for path := range e.Steps {
		all.add(path)
	}
	return slices.Collect(maps.Keys(all))
}

// ReadEarlier digests the journal's first entries.
func ReadEarlier(archive Archive, entries int, renamings Renamings) (*Earlier, error) {
	earlier := &Earlier{Steps: map[string]EarlierStep{}, progress: pathSet{}, acted: pathSet{}, shut: pathSet{}}
	err := archive.Scan(0, entries, renamings.Before(func(number int, e *Entry) error {
		for i := range e.Lines {
			line := &e.Lines[i]
			earlier.inferKey(line)
			if line.Status.Ended() {
				earlier.add(line, line.result(number, i))
			}
		}
		return nil
	}))
	return earlier, err
}

func (e *Earlier) add(line *Line, result Result) {
	step := e.Steps[line.Path]
	step.update(line, result)
	e.Steps[line.Path] = step

	if read, known := e.Steps[line.StaleRead]; known {
		read.Stale = true
		e.Steps[line.StaleRead] = read
	}
	// A child may have done work, however it ended.
	if line.Status == Succeeded || step.Child != "" {
		e.progress.add(line.Path)
	}
	if step.mayHaveActed() {
		e.acted.add(line.Path)
	}
	if line.Shut {
		e.shut.add(line.Path)
	}
}

// update takes in a later line of the step. What that line does not say stays as it was.
func (s *EarlierStep) update(line *Line, result Result) {
	s.Result = result
	s.Attempts = line.Attempts
	s.StartedAt = times.Earliest(s.StartedAt, line.StartedAt)
	// A race that is skipped on a later resume is still won.
	if line.Status != Skipped {
		s.Winner = line.Winner
		s.Shut = line.Shut
	}
	if line.Child != "" {
		s.Child = line.Child
	}
	if line.Loop != nil {
		s.Loop = line.Loop
	}
	if line.Key != nil {
		s.Key = line.Key
	}
	// A read stays stale until it has been repeated. Otherwise the write that came with it would be repeated too.
	if line.Status == Succeeded {
		s.Stale = false
	}
}

func (s EarlierStep) mayHaveActed() bool {
	return s.Child != "" || s.Key != nil && s.Key.Reach == idempotency.MayHaveActed
}

// Calls returns, in order, the paths of the steps that have started a child.
func (e *Earlier) Calls() []string {
	var paths []string
	for path, step := range e.Steps {
		if step.Child != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// KeysToHandOn returns, by path, the uses that a run which repeats this one is to start from.
// The now() and uuid() of a step that Feeds others stand still too, if its values may have gone into a request that acted.
// The caller names what has acted besides the run's own steps, which can be workflow.RunOutput.
func (e *Earlier) KeysToHandOn(w *workflow.Workflow, alsoActed ...string) map[string]KeyUse {
	acted := map[string]bool{}
	for _, id := range alsoActed {
		acted[id] = true
	}
	for path, step := range e.Steps {
		if step.mayHaveActed() {
			acted[idOf(path)] = true
		}
	}
	uses := map[string]KeyUse{}
	for path, step := range e.Steps {
		if step.Key != nil {
			uses[path] = keyToHandOn(w.ByID[idOf(path)], *step.Key, acted)
		}
	}
	return uses
}

// keyToHandOn is KeysToHandOn for one step, which is nil if the workflow no longer has it.
func keyToHandOn(step *workflow.Step, use KeyUse, acted map[string]bool) KeyUse {
	switch {
	case step == nil || len(step.Feeds) == 0:
		return use
	case use.Reach == idempotency.MayHaveActed:
		// A use that was inherited as one that acted stays so, even if this run did not get as far as its request.
		return use
	case slices.ContainsFunc(step.Feeds, func(id string) bool { return acted[id] }):
		return use.After(idempotency.MayHaveActed)
	}
	return use.Renewed()
}

// pathSet holds paths, and each with its last indices cut off. So "send.3" in it answers for all of "send.3.*".
type pathSet map[string]bool

func (set pathSet) add(path string) {
	for !set[path] {
		set[path] = true
		if dot := strings.LastIndexByte(path, '.'); dot >= 0 {
			path = path[:dot]
		}
	}
}
