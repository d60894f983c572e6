package chaos

import (
	"maps"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/ledger"
)

func (x *witness) jobStored(id string, job *ledger.Job) {
	x.jobs[id] = job
	x.w.log("      job %s to %s is %s: %d matched, %d done, %d refused %s", id, job.Action, job.Status, job.Matched, job.Done, job.Refused, job.Refusal)
}

// jobsVerdict checks that every bulk job has finished, and that the jobs and the callers account for every rerun.
func (x *witness) jobsVerdict() {
	w := x.w
	accounted, inDoubt := x.rerunsByHand, x.rerunsInDoubt
	for _, id := range slices.Sorted(maps.Keys(x.jobs)) {
		job := x.jobs[id]
		if job.Status != apitypes.JobDone {
			w.fail("bulk job %s is %s, and nothing will wake it", id, job.Status)
		}
		if job.Listed && job.Done+job.Refused > job.Matched {
			w.fail("bulk job %s matched %d runs, but did %d and was refused %d", id, job.Matched, job.Done, job.Refused)
		}
		if job.Done > 0 {
			w.saw("bulk " + string(job.Action))
		}
		if job.Action != apitypes.RerunRuns {
			continue
		}
		accounted += job.Done
		// Two workers may have one slice. The count is that of the first to finish, and the other may yet rerun a run that it left.
		if !x.exclusive {
			inDoubt += job.Matched - job.Done
		}
	}
	reruns := 0
	successors := map[string]string{}
	for _, id := range x.order {
		header := x.runs[id].header
		if header.Source == apitypes.FromRerun {
			reruns++
		} else if header.Source != apitypes.FromRestart {
			continue
		}
		if first := successors[header.Parent]; first != "" {
			w.fail("run %s was done again twice, by %s and %s", header.Parent, first, id)
		}
		successors[header.Parent] = id
	}
	if reruns < accounted || reruns > accounted+inDoubt {
		w.fail("there are %d reruns, but jobs and callers were told of %d, with %d more in doubt", reruns, accounted, inDoubt)
	}
}
