package canvas

import (
	"errors"
	"net/http"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/graph"
	"bide/internal/entry/console/page"
)

// recentRuns is how many of a workflow's newest runs are looked at for one to follow.
const recentRuns = 20

// watch is what a page follows.
type watch struct {
	// Run is the one that is followed, if any. Another takes its place only if it is newer than After, and the run is not Pinned.
	Run, After string
	Pinned     bool
}

// sighting is a followed run, drawn on its own version.
type sighting struct {
	apitypes.Run
	// Digest names that version's graph, and Graph is that graph unless the page has it.
	Digest, Graph string
	Trail         string
}

// start runs a workflow by hand, and answers with the run's id.
func start(r *page.Request) error {
	var input any
	if text := r.Field("input"); text != "" {
		var err error
		if input, err = value.Decode([]byte(text)); err != nil {
			return problem.BadRequest("the input must be JSON: %v", err)
		}
	}
	admitted, err := r.Service.Manual.Start(r.Context(), r.PathValue("name"), input, "")
	if err != nil {
		return err
	}
	r.Send(http.StatusCreated, "text/plain; charset=utf-8", []byte(admitted.Run))
	return nil
}

func byHand(run apitypes.Run) bool {
	return run.Source == apitypes.FromManual || run.Source == apitypes.FromRerun
}

func atWork(run apitypes.Run) bool {
	return run.Status == engine.Running || run.Status == engine.Queued
}

func recent(r *page.Request, name string) ([]apitypes.Run, error) {
	list, err := r.Service.History.Runs(r.Context(), apitypes.RunFilter{Workflow: name}, "", recentRuns)
	return list.Items, err
}

// firstWatch begins with the run that the URL names, or else the newest that is to be followed and has not ended.
func firstWatch(r *page.Request, w apitypes.Workflow) (watch, error) {
	first := watch{Run: r.Field("run"), Pinned: r.Field("run") != ""}
	runs, err := recent(r, w.Name)
	for _, run := range runs {
		first.After = max(first.After, run.ID)
		if first.Run == "" && !run.Status.Ended() && (byHand(run) || w.Compiled.Settings.LiveView) {
			first.Run = run.ID
		}
	}
	return first, err
}

// next returns the run to follow now. A triggered run takes the place of none that is at work, or that was started by hand and goes on.
func (w watch) next(runs []apitypes.Run, liveView bool) string {
	busy := slices.ContainsFunc(runs, func(run apitypes.Run) bool {
		return run.ID == w.Run && (atWork(run) || byHand(run) && !run.Status.Ended())
	})
	newer := slices.DeleteFunc(slices.Clone(runs), func(run apitypes.Run) bool { return run.ID <= max(w.After, w.Run) })
	if index := slices.IndexFunc(newer, byHand); index >= 0 {
		return newer[index].ID
	}
	if liveView && !busy && len(newer) > 0 {
		return newer[0].ID
	}
	return w.Run
}

// mark changes whenever the run's picture does. That of an ended run needs no picture.
func (s sighting) mark() string {
	if s.Status.Ended() {
		return digest(s.ID, s.EndedAt.String())
	}
	return digest(s.ID+string(s.Status)+s.Reason, s.Trail)
}

// live answers a poll: with the run to follow, or with no content if the page has seen all there is.
func live(r *page.Request) error {
	name, seen := r.PathValue("name"), r.Field("seen")
	w := watch{Run: r.Field("run"), After: r.Field("after"), Pinned: r.Field("pinned") != ""}
	settled := false
	if !w.Pinned {
		current, err := r.Workflow()
		if err != nil {
			return err
		}
		runs, err := recent(r, name)
		if err != nil {
			return err
		}
		w.Run = w.next(runs, current.Compiled.Settings.LiveView)
		settled = slices.ContainsFunc(runs, func(run apitypes.Run) bool {
			return run.ID == w.Run && run.Status.Ended() && sighting{Run: run}.mark() == seen
		})
	}
	if w.Run != "" && !settled {
		s, err := sight(r, name, w.Run)
		if err != nil {
			return err
		}
		if s.mark() != seen {
			return r.Render(sightingParts(s))
		}
	}
	r.Writer.WriteHeader(http.StatusNoContent)
	return nil
}

func sight(r *page.Request, name, id string) (sighting, error) {
	run, err := r.Service.History.Run(r.Context(), id)
	if err != nil {
		return sighting{}, err
	}
	if run.Workflow != name {
		return sighting{}, problem.New(http.StatusNotFound, "run %s is one of workflow %s", run.ID, run.Workflow)
	}
	version, err := r.Service.Directory.Version(r.Context(), name, run.Version)
	if err != nil {
		return sighting{}, err
	}
	d, err := draft.Open(version.Document, "")
	if err != nil {
		// Not wrapped: the problems of a stored document are not the caller's.
		return sighting{}, errors.New("a stored version is not YAML: " + err.Error())
	}
	g := graph.Lay(d.Outline())
	s := sighting{Run: run, Digest: digest(version.Document, ""), Trail: g.Trail(graph.ProgressOf(run.Steps))}
	if !slices.Contains(r.Form["drawn"], s.Digest) {
		s.Graph = g.SVG(s.Digest, graph.ToView)
	}
	return s, nil
}
