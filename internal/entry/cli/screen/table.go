package screen

import (
	"fmt"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"bide/internal/base/times"
	"bide/internal/base/words"
)

// Table gathers rows, to be written in aligned columns.
type Table struct{ writer table.Writer }

// NewTable returns a table with those headings, or with none.
func NewTable(headings ...string) Table {
	style := table.StyleDefault
	style.Options = table.OptionsNoBordersAndSeparators
	style.Box.PaddingLeft = ""
	style.Box.PaddingRight = "  "
	t := Table{table.NewWriter()}
	t.writer.SetStyle(style)
	t.writer.SuppressTrailingSpaces()
	if len(headings) > 0 {
		t.writer.AppendHeader(row(headings))
	}
	return t
}

// Add adds a row.
func (t Table) Add(cells ...any) { t.writer.AppendRow(row(cells)) }

func row[Cell any](cells []Cell) table.Row {
	r := make(table.Row, len(cells))
	for i, cell := range cells {
		r[i] = words.OneLine(fmt.Sprint(cell))
	}
	return r
}

// Table writes a table, unless it has no rows.
func (s *Stream) Table(t Table) {
	if t.writer.Length() > 0 {
		s.Linef("%s", t.writer.Render())
	}
}

// Facts writes labels beside their values, and leaves out those without one.
func (s *Stream) Facts(facts [][2]string) {
	t := NewTable()
	for _, fact := range facts {
		if fact[1] != "" {
			t.Add(fact[0], fact[1])
		}
	}
	s.Table(t)
}

// Time writes a time for people in the named zone, and the zero time as nothing.
func Time(t time.Time, zone string) string {
	if t.IsZero() {
		return ""
	}
	location, err := times.LoadZone(zone)
	if err != nil {
		location = time.UTC
	}
	return times.FormatTimeFrom(t, time.Now(), location)
}
