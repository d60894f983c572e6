package console

import (
	"context"

	"bide/internal/apitypes"
	"bide/internal/entry/console/page"
)

// workflowsShown is small, since each row costs a handful of queries.
const workflowsShown = 20

func showWorkflows(r *page.Request) error {
	search := r.Field("name")
	list, err := r.Service.Directory.Overviews(r.Context(), search, r.Field("after"), workflowsShown)
	if err != nil {
		return err
	}
	return r.Render(workflowsPage(list, search))
}

func countInWords(c apitypes.Count) string {
	if c.More {
		return page.Number(c.Runs) + "+"
	}
	return page.Number(c.Runs)
}

func outcomeInWords(ctx context.Context, o apitypes.Overview, run apitypes.Run) string {
	return page.StatusName(run.Status) + ", triggered " + page.When(ctx, run.TriggeredAt, o.Compiled.Zone)
}
