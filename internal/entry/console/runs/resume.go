package runs

import (
	"errors"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

// fate is the answer to what became of a step that the current version lacks.
type fate struct {
	step, newID string
	gone        bool
}

func readFates(r *page.Request) (fates []fate) {
	for _, step := range r.PostForm["missing"] {
		fates = append(fates, fate{step: step, newID: r.Field("id." + step), gone: r.Field("fate."+step) == "gone"})
	}
	return fates
}

// renameOf leaves out a step that has no answer, for which the move is then refused again.
func renameOf(fates []fate) map[string]string {
	rename := map[string]string{}
	for _, f := range fates {
		if f.gone {
			rename[f.step] = ""
		} else if f.newID != "" {
			rename[f.step] = f.newID
		}
	}
	return rename
}

// resume asks what became of each missing step, if the move to the current version is refused for those.
func resume(r *page.Request) error {
	id := r.PathValue("id")
	fates := readFates(r)
	options := apitypes.ResumeOptions{Current: r.Field("version") == "current", Rename: renameOf(fates), Force: forced(r)}
	err := r.Service.Runs.Resume(r.Context(), id, options)
	missing, isMissing := errors.AsType[*apitypes.MissingStepsError](err)
	if err == nil || !isMissing && len(fates) == 0 {
		return backToRun(r, "The run is resumed.", err)
	}
	p := r.Explain(err)
	if isMissing {
		p = problem.New(p.Status, "the current version lacks these steps, which the run has done or may have done; say what became of each")
		for _, step := range missing.Steps {
			if !slices.ContainsFunc(fates, func(f fate) bool { return f.step == step }) {
				fates = append(fates, fate{step: step})
			}
		}
	}
	return r.RenderStatus(p.Status, movePage(id, fates, options, p))
}
