package ledger

import (
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// Filter is the stored form of an apitypes.RunFilter. The two convert into each other, so they cannot drift apart.
type Filter struct {
	Workflow string          `cbor:"1,keyasint,omitempty"`
	Statuses []engine.Status `cbor:"2,keyasint,omitempty"`
	Step     string          `cbor:"3,keyasint,omitempty"`
	Error    string          `cbor:"4,keyasint,omitempty"`
	Since    time.Time       `cbor:"5,keyasint,omitzero"`
	Until    time.Time       `cbor:"6,keyasint,omitzero"`
}

// The actions of Bide's own jobs, which no caller can ask for.
const (
	// WakeRuns and WakeHeld make runs look again at a workflow that has changed.
	WakeRuns apitypes.Action = "wake"
	WakeHeld apitypes.Action = "wake_held"
	// LinkRuns completes Links.
	LinkRuns apitypes.Action = "link"
)

// Job acts on many runs, a slice at a time.
type Job struct {
	Action apitypes.Action    `cbor:"1,keyasint"`
	Filter Filter             `cbor:"2,keyasint"`
	Status apitypes.JobStatus `cbor:"3,keyasint"`
	// Rate, unless zero, is how many runs a second.
	Rate   float64 `cbor:"4,keyasint,omitempty"`
	DryRun bool    `cbor:"5,keyasint,omitempty"`
	// Current resumes runs on their workflow's current version.
	Current bool   `cbor:"6,keyasint,omitempty"`
	By      string `cbor:"7,keyasint,omitempty"`

	// After is the last run dealt with, and Shard that of the held runs it is in.
	After string `cbor:"8,keyasint,omitempty"`
	Shard int    `cbor:"9,keyasint,omitempty"`
	Timer Timer  `cbor:"10,keyasint,omitzero"`

	Matched int `cbor:"11,keyasint,omitempty"`
	Done    int `cbor:"12,keyasint,omitempty"`
	// Refused counts the runs for which the action was not allowed, and Refusal gives the last cause.
	Refused int    `cbor:"13,keyasint,omitempty"`
	Refusal string `cbor:"14,keyasint,omitempty"`

	CreatedAt time.Time `cbor:"15,keyasint"`
	EndedAt   time.Time `cbor:"16,keyasint,omitzero"`

	// Started is the id of the job that this dry run has led to.
	Started string `cbor:"17,keyasint,omitempty"`

	// Slice lists the runs that are being acted on, and Next is the After that follows them.
	Slice []string `cbor:"18,keyasint,omitempty"`
	Next  string   `cbor:"19,keyasint,omitempty"`

	// Listed says that the job stores the runs that it counts, as Pages items of Counted, and acts on those alone.
	// Any other job acts on what its filter matches as it goes. Page is the one that the next slice is on.
	Listed bool `cbor:"20,keyasint,omitempty"`
	Pages  int  `cbor:"21,keyasint,omitempty"`
	Page   int  `cbor:"22,keyasint,omitempty"`
	// Confirms is the dry run whose count the job takes over.
	Confirms string `cbor:"23,keyasint,omitempty"`
	// LeftOut counts the runs that match but that the action cannot take, and LeftOutBecause gives the last cause.
	LeftOut        int    `cbor:"24,keyasint,omitempty"`
	LeftOutBecause string `cbor:"25,keyasint,omitempty"`
	// Rename goes with Current. It gives a step's new id, or "" for one that is gone.
	Rename map[string]string `cbor:"26,keyasint,omitempty"`
}

// Moves says whether the job puts its runs on their workflows' current versions.
func (j *Job) Moves() bool { return j.Action == apitypes.ResumeRuns && j.Current }

// Counted is a page of the runs that a job has counted, newest first.
type Counted struct {
	Runs []string `cbor:"1,keyasint"`
}

const countedPrefix = "counted/"

// CountedKey is that of a job's page. The first has the number 0.
func CountedKey(job string, page int) store.Key {
	return store.Key{Partition: JobKey(job).Partition, Sort: countedPrefix + padded(page)}
}

// CountedFrom selects a job's pages from the given one on.
func CountedFrom(job string, page, limit int) store.Range {
	r := store.Range{Partition: JobKey(job).Partition, Prefix: countedPrefix, Limit: limit}
	if page > 0 {
		r.After = CountedKey(job, page-1).Sort
	}
	return r
}

// JobKey is that of a job.
func JobKey(id string) store.Key { return store.Key{Partition: JobKind + "/" + id, Sort: Head} }
