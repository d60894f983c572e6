package console

import (
	"context"
	"net/http"
	"strings"

	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
	"bide/internal/service"
	"bide/internal/service/control"
)

// texts is the page of the secrets, or that of the variables.
type texts struct {
	// path is also what an expression reads them under.
	path, title, noun, about string
	writeOnly                bool
	in                       func(*service.Service) textStore
}

// textStore is the part of the service that keeps a page's texts.
type textStore interface {
	All(ctx context.Context) (map[string]string, error)
	Set(ctx context.Context, name, value string) error
	Delete(ctx context.Context, name string) error
}

var secrets = texts{
	path: "secrets", title: "Secrets", noun: "secret", writeOnly: true,
	about: "Keys and passwords. A value is never shown again, and is masked in every log.",
	in:    func(s *service.Service) textStore { return blankSecrets{s.Secrets} },
}

var variables = texts{
	path: "vars", title: "Variables", noun: "variable",
	about: "Plain values that differ between installations, such as a base URL. Everyone who is signed in can read them.",
	in:    func(s *service.Service) textStore { return s.Vars },
}

// blankSecrets lists the secrets with empty values.
type blankSecrets struct{ control.Secrets }

func (s blankSecrets) All(ctx context.Context) (map[string]string, error) {
	names, err := s.Names(ctx)
	blanks := map[string]string{}
	for _, name := range names {
		blanks[name] = ""
	}
	return blanks, err
}

type textForm struct {
	name, value string
	problem     *problem.Error
}

func (t texts) show(r *page.Request) error {
	return t.render(r, http.StatusOK, textForm{name: r.Field("edit")})
}

func (t texts) render(r *page.Request, status int, f textForm) error {
	values, err := t.in(r.Service).All(r.Context())
	if err != nil {
		return err
	}
	if f.problem == nil || t.writeOnly {
		f.value = values[f.name]
	}
	return r.RenderStatus(status, textsPage(t, values, f))
}

func (t texts) save(r *page.Request) error {
	// A line break at the end comes from pasting, and would be refused in a header.
	f := textForm{name: r.Field("name"), value: strings.TrimRight(r.Text("value"), "\n")}
	if err := t.in(r.Service).Set(r.Context(), f.name, f.value); err != nil {
		f.problem = r.Explain(err)
		return t.render(r, f.problem.Status, f)
	}
	return r.Redirect(page.URL(r.Context(), t.path), "The "+t.noun+" "+f.name+" is saved.")
}

func (t texts) delete(r *page.Request) error {
	name := r.PathValue("name")
	if err := t.in(r.Service).Delete(r.Context(), name); err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), t.path), "The "+t.noun+" "+name+" is deleted.")
}
