package console

import (
	"net/http"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

// recordForm is a record as it is edited. Its key is in the query, since an id may hold slashes and dots.
type recordForm struct {
	key, fields string
	// loaded is what the page first showed, and empty for a new record.
	loaded  string
	problem *problem.Error
}

func recordURL(r *page.Request, key string) string {
	return page.With(page.URL(r.Context(), "record"), "key", key)
}

func showRecords(r *page.Request) error {
	find := r.Field("find")
	if _, err := workflow.ParseRecordKey(find); err == nil {
		return r.Redirect(recordURL(r, find), "")
	}
	list, err := r.Service.Records.List(r.Context(), find, r.Field("after"), rowsShown)
	if err != nil {
		return err
	}
	return r.Render(recordsPage(list, find))
}

func recordKey(text string) (workflow.RecordKey, error) {
	key, err := workflow.ParseRecordKey(text)
	if err != nil {
		return key, problem.BadRequest("%v", err)
	}
	return key, nil
}

func showNewRecord(r *page.Request) error { return r.Render(recordPage(recordForm{fields: "{}"})) }

func showRecord(r *page.Request) error {
	key, err := recordKey(r.FormValue("key"))
	if err != nil {
		return err
	}
	fields, err := r.Service.Records.GetFor(r.Context(), r.Token, key)
	if err != nil {
		return err
	}
	data, err := value.Encode(fields)
	if err != nil {
		return err
	}
	return r.Render(recordPage(recordForm{key: key.String(), fields: page.Indent(data), loaded: string(data)}))
}

func saveRecord(r *page.Request) error {
	f := recordForm{key: r.FormValue("key"), fields: r.Text("fields"), loaded: r.Text("loaded")}
	if err := f.save(r); err != nil {
		f.problem = r.Explain(err)
		return r.RenderStatus(f.problem.Status, recordPage(f))
	}
	return r.Redirect(recordURL(r, f.key), "The record is saved.")
}

// save writes only what was edited, so that it keeps the fields that runs have set since the page was loaded.
func (f *recordForm) save(r *page.Request) error {
	if f.loaded == "" {
		f.key = r.Field("key")
	}
	key, err := recordKey(f.key)
	if err != nil {
		return err
	}
	edited, err := parseFields(f.fields)
	if err != nil {
		return err
	}
	var loaded map[string]any
	if f.loaded == "" {
		err = checkIsNew(r, key)
	} else {
		loaded, err = parseFields(f.loaded)
	}
	if err != nil {
		return err
	}
	_, err = r.Service.Records.PatchFor(r.Context(), r.Token, key, mergePatch(loaded, edited))
	return err
}

// checkIsNew keeps the form for a new record from changing one that exists.
func checkIsNew(r *page.Request, key workflow.RecordKey) error {
	_, err := r.Service.Records.Get(r.Context(), key)
	if err == nil {
		return problem.New(http.StatusConflict, "there is already a record %s; open it to change it", key)
	}
	return refuse.IgnoreNotFound(err)
}

func parseFields(text string) (map[string]any, error) {
	parsed, err := value.Decode([]byte(text))
	if err != nil {
		return nil, problem.BadRequest("the fields are not valid JSON: %v", err)
	}
	fields, isObject := parsed.(map[string]any)
	if !isObject {
		return nil, problem.BadRequest(`the fields are %s, but they must be an object, such as {"registered": true}`, value.Kind(parsed))
	}
	return fields, nil
}

// mergePatch returns the JSON merge patch that leads from one object to another.
func mergePatch(from, to map[string]any) map[string]any {
	patch := map[string]any{}
	for name := range from {
		if _, kept := to[name]; !kept {
			patch[name] = nil
		}
	}
	for name, now := range to {
		if value.Equal(from[name], now) {
			continue
		}
		patch[name] = now
		was, wasObject := from[name].(map[string]any)
		if object, isObject := now.(map[string]any); isObject && wasObject {
			patch[name] = mergePatch(was, object)
		}
	}
	return patch
}

func deleteRecord(r *page.Request) error {
	key, err := recordKey(r.FormValue("key"))
	if err == nil {
		err = r.Service.Records.Delete(r.Context(), key)
	}
	if err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "records"), "The record is deleted.")
}
