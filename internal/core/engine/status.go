package engine

// Status is the state of a run or of a step.
type Status string

// The statuses. Queued, Held and TimedOut are for runs only; Pending and Skipped for steps only.
const (
	Queued    Status = "queued"
	Held      Status = "held"
	Pending   Status = "pending"
	Running   Status = "running"
	Waiting   Status = "waiting"
	Suspended Status = "suspended"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	TimedOut  Status = "timed_out"
	Skipped   Status = "skipped"
	Cancelled Status = "cancelled"
)

// RunStatuses lists the statuses of a run.
var RunStatuses = []Status{Queued, Held, Running, Waiting, Suspended, Succeeded, Failed, TimedOut, Cancelled}

// Ended says whether the status is final.
func (s Status) Ended() bool {
	return s == Succeeded || s == Skipped || s == Cancelled || s.Faulty()
}

// Faulty says whether the status is one that a retry or a notification is for.
func (s Status) Faulty() bool { return s == Failed || s == TimedOut }

// Parked says whether a run of that status holds no worker, and waits for a time or for news.
func (s Status) Parked() bool { return s == Held || s == Waiting || s == Suspended }
