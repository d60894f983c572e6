package aws

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/seam/metrics/emf"
	"bide/internal/seam/wake"
	awswake "bide/internal/seam/wake/aws"
)

func TestAWakeThatSchedulerMayStillFireIsNotLost(t *testing.T) {
	for _, test := range []struct {
		cause            wake.Cause
		longWaits        bool
		second, lateness int
		lost             bool
	}{
		{cause: wake.Held, second: 1, lateness: 178},
		{cause: wake.Held, second: 1, lateness: 180, lost: true},
		{cause: wake.Held, lateness: 121, lost: true},
		{cause: wake.Tick, lateness: 59},
		{cause: wake.Tick, lateness: 121, lost: true},
		{cause: wake.Wait, longWaits: true, second: 1, lateness: 118},
		{cause: wake.Wait, lateness: 5, lost: true},
		{cause: wake.Ready, longWaits: true, lateness: 5, lost: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			at := time.Now().Add(time.Duration(test.second) * time.Second)
			time.Sleep(time.Until(at) + time.Duration(test.lateness)*time.Second)
			observer{emf.Lines{Out: &out}, awswake.Config{ScheduleLongWaits: test.longWaits}}.Recovered(wake.Wake{At: at, Cause: test.cause})
			if (out.Len() > 0) != test.lost {
				t.Errorf("%+v writes %q", test, &out)
			}
		})
	}
}
