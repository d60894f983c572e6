package engine

import (
	"slices"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// Earlier is what a run had done before it was resumed. A resumed run walks its
// workflow again from the top, and takes over from here what needs no repeating.
type Earlier struct {
	Steps map[string]EarlierStep
	// progress holds each path that succeeded, and the same with its last indices cut off.
	progress map[string]bool
	// shut is the same for the paths that have ever shut their list.
	shut map[string]bool
}

// EarlierStep is a step's last record, without its data.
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

	// rejections counts the final 4xx replies in records that have no Key.
	rejections int
}

// ReadEarlier digests the journal's first entries.
func ReadEarlier(archive Archive, entries int, renamings Renamings) (*Earlier, error) {
	earlier := &Earlier{Steps: map[string]EarlierStep{}, progress: map[string]bool{}, shut: map[string]bool{}}
	return earlier, archive.Scan(0, entries, renamings.Before(func(number int, e *Entry) error {
		for i := range e.Lines {
			record := &e.Lines[i]
			earlier.inferKey(record)
			if record.Status.Ended() {
				earlier.add(record, Result{Status: record.Status, Blocked: record.BlockedBy != "", Entry: number, Line: i})
			}
		}
		return nil
	}))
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

func (e *Earlier) add(record *Line, result Result) {
	step := e.Steps[record.Path]
	step.Result, step.Attempts = result, record.Attempts
	// A race that is skipped on a later resume is still won.
	if record.Status != Skipped {
		step.Winner, step.Shut = record.Winner, record.Shut
	}
	step.StartedAt = times.Earliest(step.StartedAt, record.StartedAt)
	if record.Child != "" {
		step.Child = record.Child
	}
	if record.Loop != nil {
		step.Loop = record.Loop
	}
	if record.Key != nil {
		step.Key = record.Key
	}
	// A read that is to be repeated stays so until it is, or its write would be repeated too.
	step.Stale = step.Stale && record.Status != Succeeded
	e.Steps[record.Path] = step
	if read, known := e.Steps[record.StaleRead]; known {
		read.Stale = true
		e.Steps[record.StaleRead] = read
	}
	// A child may have done work, however it ended.
	if record.Status == Succeeded || step.Child != "" {
		markWithItems(e.progress, record.Path)
	}
	if record.Shut {
		markWithItems(e.shut, record.Path)
	}
}

// markWithItems adds a path to the set, and the same with each of its last indices cut off.
func markWithItems(set map[string]bool, path string) {
	for !set[path] {
		set[path] = true
		if cut := strings.LastIndexByte(path, '.'); cut >= 0 {
			path = path[:cut]
		}
	}
}

// Resume returns the state from which an ended run goes on, with a fresh runtime.
func (s *State) Resume() *State {
	totals := s.Totals
	totals.Ending, totals.Halted, totals.Worked, totals.ResumedAt = nil, false, 0, s.Entries
	return &State{Totals: totals, Entries: s.Entries, Renamings: s.Renamings, FirstIDs: s.FirstIDs}
}

func (r *Run) earlierRun() *Earlier {
	if r.earlier == nil && r.state.Totals.ResumedAt > 0 && r.archiveFail == nil {
		earlier, err := r.env.Archive.Earlier(r.state.Totals.ResumedAt, r.state.Renamings)
		if r.check(err) == nil {
			r.earlier = earlier
		}
	}
	return r.earlier
}

func (r *Run) before(path string) EarlierStep {
	if earlier := r.earlierRun(); earlier != nil {
		return earlier.Steps[path]
	}
	return EarlierStep{}
}

// progressed says whether the step, or any inside it, had succeeded before the run was resumed.
func (r *Run) progressed(b *Branch, step *workflow.Step) bool {
	earlier := r.earlierRun()
	if earlier == nil {
		return false
	}
	container, ok := step.Action.(workflow.Container)
	if !ok {
		return earlier.progress[step.ID+b.indices]
	}
	return slices.ContainsFunc(slices.Concat(container.Lanes()...), func(inner *workflow.Step) bool { return r.progressed(b, inner) })
}

// carryOver takes over a step's result from before a resume, if it stands.
// Containers are always entered again, since a step inside may have been skipped.
func (r *Run) carryOver(b *Branch, before EarlierStep) bool {
	step := b.step()
	_, isContainer := step.Action.(workflow.Container)
	_, isEnd := step.Action.(*workflow.End)
	done := before.Status == Succeeded && !isContainer && !isEnd && !before.Stale
	turnedOff := before.Status == Skipped && !before.Blocked && step.If.Expression != nil && !step.If.ReadsSteps
	if done || turnedOff {
		r.moveOn(b, before.Result)
	}
	return done || turnedOff
}

// carryOverInside takes over the results of a container's steps that are not walked again, for later steps to read.
func (r *Run) carryOverInside(b *Branch) {
	eachInside(b.step(), func(inner *workflow.Step) {
		if before := r.before(inner.ID + b.indices); before.Status.Ended() {
			r.note(b, inner, before.Result)
		}
	})
}

// stands says whether a resumed run's step ends as it did before, with nothing done anew.
func (r *Run) stands(b *Branch, before EarlierStep, v verdict) bool {
	if before.Status != v.status || before.Blocked != (v.blockedBy != "") {
		return false
	}
	if lanes := b.Open.Lanes; lanes != nil {
		sameItems := lanes.Loop == nil || before.Loop != nil && before.Loop.Started == lanes.Loop.Started
		return v.status == Succeeded && !lanes.Anew && sameItems
	}
	return v.status == Skipped || v.status == Succeeded && b.step().Kind == "branch"
}

// passDecidedBefore repeats what a loop's until gave after a pass in which the resume did nothing anew.
func (r *Run) passDecidedBefore(b, ended *Branch) (done, decided bool) {
	before := r.before(b.path())
	if ended.Anew || before.Loop == nil {
		return false, false
	}
	done = ended.Lane+1 >= before.Loop.Started
	return done, !done || before.Status == Succeeded && !before.Blocked
}
