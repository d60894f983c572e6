package schema

import (
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// The keys of a calendar are described here, and a test holds them to package calendar.

var closureType = syntax.AnyOf{
	syntax.String{},
	syntax.Mapping{Keys: syntax.Keys{
		{Name: "name", Type: syntax.Text{}, Help: "For whoever reads it."},
		{Name: "start", Type: syntax.String{}, Help: "A date or a time. Without end, that whole day."},
		{Name: "end", Type: syntax.String{}, Help: "The first time that is open again."},
		{Name: "ics", Type: syntax.String{}, Help: "An iCalendar file beside this one, whose events all close the calendar."},
		{Name: "text", Type: syntax.String{}, Help: "With ics, the file's text, so that no file is read."},
	}},
}

var calendarKeys = syntax.Keys{
	{Name: "calendar", Type: workflow.NameType, Required: true, Help: "The calendar's name: a-z, 0-9 and -, up to 48 characters."},
	workflow.DescriptionKey,
	{Name: "timezone", Type: syntax.Zone, Default: "UTC", Help: "The zone of its hours and days."},
	{
		Name: "open", Type: syntax.Object{},
		Help: "Days and their hours, such as {mon-fri: 09:00-17:00}, with a list for a split day. The default is always open.",
	},
	{Name: "holidays", Type: syntax.Texts, Help: "Public holidays, by ISO 3166 country or region: IN, US, US-CA, GB-SCT. AU, CH and GB need a region."},
	{Name: "closed", Type: syntax.OneOrMany(closureType), Help: "Dates, periods and iCalendar files during which it is closed."},
}
