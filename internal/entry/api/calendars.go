package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/entry/api/inbound"
	"bide/internal/service/control"
	"bide/internal/service/query"
)

// calendarRoutes reads and stores calendars.
type calendarRoutes struct {
	calendars control.Calendars
	directory query.Directory
}

func (h calendarRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/calendars", "list-calendars", "List calendars by name"}, h.listCalendars)
	handle(r, route{apitypes.Viewer, "GET /api/calendars/{name}", "get-calendar", "Get a calendar with its document"}, h.getCalendar)
	handle(r, route{apitypes.Admin, "PUT /api/calendars/{name}", "apply-calendar", "Store a calendar's document"}, h.applyCalendar, http.StatusOK, http.StatusCreated)
	handle(r, route{apitypes.Admin, "DELETE /api/calendars/{name}", "delete-calendar", "Delete a calendar that no workflow uses"}, h.deleteCalendar)
}

func (h calendarRoutes) listCalendars(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.Calendar]], error) {
	return answerWith(h.directory.Calendars(ctx, in.After, in.Limit))
}

func (h calendarRoutes) getCalendar(ctx context.Context, in *Named) (*answer[apitypes.Calendar], error) {
	return answerWith(h.directory.Calendar(ctx, in.Name))
}

func (h calendarRoutes) deleteCalendar(ctx context.Context, in *Named) (*nothing, error) {
	return nil, h.calendars.Delete(ctx, in.Name)
}

type storedCalendar struct {
	apitypes.AppliedCalendar
	Warnings []string `json:"warnings,omitempty"`
}

type calendarOutput struct {
	Status int
	Body   storedCalendar
}

func (h calendarRoutes) applyCalendar(ctx context.Context, in *struct {
	Named
	Trial
	documentBody
}) (*calendarOutput, error) {
	calendar, warnings, err := readCalendar(in.request, in.Name)
	if err != nil {
		return nil, err
	}
	applied, err := h.calendars.Apply(ctx, calendar, apitypes.ApplyOptions{DryRun: in.DryRun})
	output := &calendarOutput{http.StatusOK, storedCalendar{applied, warningLines(warnings)}}
	if applied.Result == "created" && !in.DryRun {
		output.Status = http.StatusCreated
	}
	return output, err
}

func readCalendar(r *http.Request, name string) (*calendar.Calendar, document.Problems, error) {
	data, err := inbound.LargeBody(r, calendar.MaxSourceSize)
	if err != nil {
		return nil, nil, err
	}
	doc, err := document.One("", data)
	if err != nil {
		return nil, nil, err
	}
	// It is given no way to read a file, so a caller's path reaches nothing on the server.
	calendar, problems := calendar.Compile(doc, nil)
	if calendar != nil && calendar.Name != name {
		problems = append(problems, document.Problem{Line: 1, Column: 1, Message: otherName("calendar", calendar.Name, "calendar", name)})
	}
	return calendar, problems, problems.Err()
}
