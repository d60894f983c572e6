package api_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bide/internal/base/value"
	"bide/internal/core/calendar"
)

const office = "calendar: office\ntimezone: Europe/Berlin\nopen: {mon-fri: 09:00-17:00}\n"

func iCalendar(lines string) string {
	return "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART;VALUE=DATE:20271224\n" + lines + "END:VEVENT\nEND:VCALENDAR\n"
}

func withICalendar(text string) string {
	return office + "closed:\n- ics: days.ics\n  text: |\n    " + strings.ReplaceAll(text, "\n", "\n    ")
}

func TestACalendarIsStoredListedAndDeletedOnceNothingUsesIt(t *testing.T) {
	r := newRig(t)
	r.storesNothing(func() {
		r.admin("PUT /api/calendars/office?dry_run=true", office).is(http.StatusOK).has(`"result":"created"`)
	})
	r.admin("PUT /api/calendars/office", office).is(http.StatusCreated).has(`"name":"office","result":"created"`)
	r.admin("PUT /api/calendars/office", gzipped(office), "Content-Encoding: gzip").is(http.StatusOK).has(`"result":"unchanged"`)
	r.admin("PUT /api/calendars/office", office+"holidays: DE-BE\n").is(http.StatusOK).has(`"result":"updated"`, "+holidays: DE-BE")
	r.admin("PUT /api/calendars/shop", `{"calendar": "shop"}`).is(http.StatusCreated)
	r.admin("GET /api/calendars?limit=1", "").lists("name", "office").has(`"next":"office"`).lacks("document")

	r.apply("order", keeper+"settings: {delayed_start: {name: Hours, calendar: office}}")
	r.admin("GET /api/calendars/office", "").has(`"timezone":"Europe/Berlin"`, `"used_by":["order"]`, `holidays: DE-BE\n"`)
	r.admin("DELETE /api/calendars/office", "").isProblem(http.StatusConflict, "in use, by order")
	r.admin("DELETE /api/workflows/order", "").is(http.StatusNoContent)
	r.admin("DELETE /api/calendars/office", "").is(http.StatusNoContent)
	r.admin("GET /api/calendars", "").lists("name", "shop")
}

func TestACalendarsPathIsNeverRead(t *testing.T) {
	r, path := newRig(t), filepath.Join(t.TempDir(), "days.ics")
	if err := os.WriteFile(path, []byte(iCalendar("")), 0o600); err != nil {
		t.Fatal(err)
	}
	r.storesNothing(func() {
		r.admin("PUT /api/calendars/office", office+"closed: [{ics: '"+path+"'}]").isProblem(http.StatusUnprocessableEntity, "no file is read here")
	})
}

func TestACalendarsWarningsComeWithItsResult(t *testing.T) {
	instant := strings.Replace(iCalendar(""), ";VALUE=DATE:20271224", ":20271224T090000Z", 1)
	newRig(t).admin("PUT /api/calendars/office", withICalendar(instant)).is(http.StatusCreated).has(`"warnings":["line 5: \"days.ics\", line`)
}

func TestACalendarMayBeLargerThanOtherBodiesUpToItsOwnLimit(t *testing.T) {
	r := newRig(t)
	line := "COMMENT:" + strings.Repeat("a", 91) + "\n"
	large := withICalendar(iCalendar(strings.Repeat(line, calendar.MaxICalendarSize/len(line)-1)))
	if len(large) <= value.MaxSize {
		t.Fatalf("the calendar has only %d bytes", len(large))
	}
	r.admin("PUT /api/calendars/office", large).is(http.StatusCreated)
	r.storesNothing(func() {
		r.send("PUT /api/calendars/office", unread{t}, bearer(adminToken), "Content-Length: 5242881").isProblem(http.StatusRequestEntityTooLarge, "5 MB")
		r.admin("PUT /api/calendars/office", strings.Repeat("a", calendar.MaxSourceSize+1), "Content-Length: -1").isProblem(http.StatusRequestEntityTooLarge, "5 MB")
	})
}
