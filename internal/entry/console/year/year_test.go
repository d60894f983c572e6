package year

import (
	"testing"
	"time"

	"bide/internal/base/times"
)

func TestAPeriodIsDrawnByTheWallClockInEachDayThatItTouches(t *testing.T) {
	berlin, err := times.LoadZone("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	y := From(time.Date(2027, 1, 15, 9, 0, 0, 0, berlin), berlin)
	y.Periods = []times.Period{{Start: time.Date(2027, 1, 31, 12, 0, 0, 0, berlin), End: time.Date(2027, 2, 2, 0, 0, 0, 0, berlin)}}
	d := y.draw()
	if secondHalfOfThe31st, allOfThe1st := "M685 20h9v18h-9z", "M76 40h18v18h-18z"; d.parts != secondHalfOfThe31st || d.wholeDays != allOfThe1st {
		t.Errorf("the paths are %s and %s", d.parts, d.wholeDays)
	}
	if first, last := d.months[0], d.months[len(d.months)-1]; first != "Jan 2027" || last != "Jan 2028" {
		t.Errorf("the months go from %s to %s", first, last)
	}
}
