package console

import (
	"context"
	"net/http"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

// tokenForm is the form for a new token, or the token that it has just made.
type tokenForm struct {
	name    string
	role    apitypes.Role
	created apitypes.Token
	problem *problem.Error
}

var roleDescriptions = map[apitypes.Role]string{
	apitypes.Viewer:   "Reads workflows, runs and records.",
	apitypes.Operator: "Also runs, cancels and retries, sends events and writes records.",
	apitypes.Admin:    "Also changes workflows, settings, calendars, secrets and tokens.",
}

func showTokens(r *page.Request) error {
	return renderTokens(r, http.StatusOK, tokenForm{role: apitypes.Viewer})
}

func renderTokens(r *page.Request, status int, f tokenForm) error {
	tokens, err := r.Service.Tokens.List(r.Context())
	if err != nil {
		return err
	}
	return r.RenderStatus(status, tokensPage(tokens, f))
}

// createToken answers with the page itself, since the secret must not travel in a URL or a cookie.
func createToken(r *page.Request) error {
	f := tokenForm{name: r.Field("name"), role: apitypes.Role(r.Field("role"))}
	created, err := r.Service.Tokens.Create(r.Context(), f.name, f.role)
	if err != nil {
		f.problem = r.Explain(err)
		return renderTokens(r, f.problem.Status, f)
	}
	return renderTokens(r, http.StatusCreated, tokenForm{role: apitypes.Viewer, created: created})
}

func revokeToken(r *page.Request) error {
	name := r.PathValue("name")
	if err := r.Service.Tokens.Revoke(r.Context(), name); err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "tokens"), "The token "+name+" is revoked.")
}

func showAudit(r *page.Request) error {
	list, err := r.Service.Trail.List(r.Context(), r.Field("after"), rowsShown)
	if err != nil {
		return err
	}
	return r.Render(auditPage(list))
}

// subjectURL returns the page of what an entry is about, or "" if it has none.
func subjectURL(ctx context.Context, entry apitypes.AuditEntry) string {
	kind, verb, _ := strings.Cut(entry.Action, ".")
	switch {
	case verb == "delete":
		return ""
	case kind == "workflow", kind == "run", kind == "calendar":
		return page.URL(ctx, kind+"s", entry.Subject)
	case kind == "bulk":
		return page.URL(ctx, kind, entry.Subject)
	case kind == "record":
		return page.With(page.URL(ctx, kind), "key", entry.Subject)
	}
	return ""
}
