package apitypes

import (
	"fmt"
	"strings"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/engine"
)

// Action is what is done to a run, by hand or by a job.
type Action string

// The actions.
const (
	CancelRuns  Action = "cancel"
	RerunRuns   Action = "rerun"
	ResumeRuns  Action = "resume"
	ReleaseRuns Action = "release"
)

// RunActions lists the actions in the order in which to offer them.
var RunActions = []Action{ReleaseRuns, ResumeRuns, RerunRuns, CancelRuns}

// LiveStatuses are those of a run that has not ended.
var LiveStatuses = []engine.Status{engine.Queued, engine.Held, engine.Running, engine.Waiting, engine.Suspended}

var faultyStatuses = []engine.Status{engine.Failed, engine.TimedOut}

// Statuses returns those of the runs to which the action can apply, or nil if there is no such action.
func (a Action) Statuses() []engine.Status {
	switch a {
	case CancelRuns:
		return LiveStatuses
	case RerunRuns:
		return []engine.Status{engine.Succeeded, engine.Failed, engine.TimedOut, engine.Cancelled}
	case ResumeRuns:
		return faultyStatuses
	case ReleaseRuns:
		return []engine.Status{engine.Held}
	}
	return nil
}

// Retries says whether the action does a run's work again.
func (a Action) Retries() bool { return a == RerunRuns || a == ResumeRuns }

// Allowed says what can be done to a run as it is now.
type Allowed struct {
	Actions []Action
	// Refusals says why each action that suits the run's status is not among them.
	Refusals []string
	// Superseded, unless nil, says why a rerun or resume needs force.
	Superseded *SupersededError
	// CurrentVersion is that of the run's workflow, or zero if it has been deleted.
	CurrentVersion int
}

// RerunOptions says how a run is to be made again.
type RerunOptions struct {
	// Input, if NewInput is set, takes the place of the trigger's body, event or record.
	Input    any
	NewInput bool
	// Force reruns a failed run although it has a successor.
	Force bool
}

// InputField names the part of a run's trigger data that a rerun's new input replaces.
func InputField[T any](trigger map[string]T) string {
	for _, field := range []string{"event", "record"} {
		if _, given := trigger[field]; given {
			return field
		}
	}
	return "body"
}

// ResumeOptions says how a run is to go on.
type ResumeOptions struct {
	// Current moves the run, and the children that it resumes, to their workflows' current versions.
	Current bool
	// Rename says, with Current, what became of steps that the current version lacks: the new id, or "" for one that is gone.
	Rename map[string]string
	// Force resumes a run although it has a successor.
	Force bool
}

// ParseRename reads ResumeOptions.Rename from pairs as people type them: old=new, or old=null for a step that is gone.
// Nothing after the "=" is refused, or a script's unset variable would have the renamed step done again.
func ParseRename(pairs []string) (map[string]string, error) {
	var rename map[string]string
	for _, pair := range pairs {
		from, to, _ := strings.Cut(pair, "=")
		from = strings.TrimSpace(from)
		to = strings.TrimSpace(to)
		if from == "" || to == "" {
			return nil, refuse.Errorf(refuse.ErrInvalid, "%.80q is no rename; write OLD=NEW, or OLD=null for a step that is gone", pair)
		}
		if _, repeated := rename[from]; repeated {
			return nil, refuse.Errorf(refuse.ErrInvalid, "step %.80q is renamed twice; keep one", from)
		}
		if to == "null" {
			to = ""
		}
		if rename == nil {
			rename = map[string]string{}
		}
		rename[from] = to
	}
	return rename, nil
}

// SupersededError refuses to retry a run whose work another run has taken over. Force overrides it.
type SupersededError struct {
	// Run is the run that was asked for. Retried is that run, an ancestor or a part of it, and Successor is Retried's.
	Run, Retried, Successor string
	// RetriedIsPart says that Run waited for Retried.
	RetriedIsPart bool
}

func (e *SupersededError) Error() string {
	subject := "run " + e.Run
	if e.RetriedIsPart {
		subject += " waited for run " + e.Retried + ", which"
	} else if e.Retried != e.Run {
		subject += " is a part of run " + e.Retried + ", which"
	}
	return fmt.Sprintf("%s has already been rerun or restarted, as run %s; retry that successor instead, or use force to do the work twice", subject, e.Successor)
}

// Unwrap makes it a refusal like any other.
func (e *SupersededError) Unwrap() error { return refuse.Errorf(refuse.ErrRefused, "%s", e.Error()) }

// MissingStepsError refuses to move a run to a version that would repeat its steps under other names.
type MissingStepsError struct {
	// Steps lists the ids of those that have succeeded, or may have had their effect, in the run or in the children that it would resume.
	Steps []string
}

func (e *MissingStepsError) Error() string {
	return fmt.Sprintf("the current version lacks %s, which the run has done or may have; say what became of each with rename: {%s: NEW_ID}, or {%[2]s: null} if it is gone",
		document.Join(e.Steps, "and"), e.Steps[0])
}

// Unwrap makes it a refusal like any other.
func (e *MissingStepsError) Unwrap() error { return refuse.Errorf(refuse.ErrRefused, "%s", e.Error()) }
