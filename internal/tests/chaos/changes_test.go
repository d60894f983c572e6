package chaos

import (
	"encoding/json"
	"slices"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// recordFields are all that a generated record can have. The zero value stands for no record.
type recordFields struct {
	On  setting `json:"on"`
	Due setting `json:"due"`
}

// setting is a field as JSON, and empty if it is missing.
type setting string

func (s *setting) UnmarshalJSON(data []byte) error {
	*s = setting(data)
	return nil
}

// change is a write of a record, as the trigger of its run has it.
type change struct {
	Key         string
	Old, Record recordFields
}

func (x *witness) fieldsOf(data []byte) (fields recordFields) {
	if err := json.Unmarshal(data, &fields); err != nil {
		x.w.fail("the record %s: %v", data, err)
	}
	return fields
}

// recordChanged notes the run that a record's latest version is owed, if any.
func (x *witness) recordChanged(subject engine.Subject) {
	if !slices.Contains(x.triggered, watcherName) {
		return
	}
	versions := x.versions[subject]
	last := len(versions) - 1
	made := change{Key: subject.Name + "/" + subject.Key, Record: x.fieldsOf([]byte(versions[last].data))}
	if last > 0 {
		made.Old = x.fieldsOf([]byte(versions[last-1].data))
	}
	differs := map[string]bool{"": made.Old != made.Record, "on": made.Old.On != made.Record.On, "due": made.Old.Due != made.Record.Due}
	if last == 0 || differs[x.watchedField] {
		x.owedRuns[made]++
	} else {
		x.w.saw("record change ignored")
	}
}

// startedByRecord checks that a run is for a change that has not had one yet.
func (x *witness) startedByRecord(id string) {
	var made change
	if err := json.Unmarshal(x.triggers[id], &made); err != nil {
		x.w.fail("the trigger of run %s: %v", id, err)
	}
	if x.owedRuns[made] == 0 {
		x.w.fail("run %s is for the change %v, which has had its run or is owed none", id, made)
	}
	x.owedRuns[made]--
}

// patched checks that what a caller was told of a record is among its stored versions.
func (x *witness) patched(key workflow.RecordKey, fields map[string]any) {
	encoded, err := json.Marshal(fields)
	if err != nil {
		x.w.fail("%v", err)
	}
	told := x.fieldsOf(encoded)
	versions := x.versions[engine.Subject{Kind: engine.RecordSubject, Name: key.Type, Key: key.ID}]
	if !slices.ContainsFunc(versions, func(v version) bool { return x.fieldsOf([]byte(v.data)) == told }) {
		x.w.fail("record %s was acknowledged as %s, which was never stored", key, encoded)
	}
}

func (x *witness) changesVerdict() {
	for made, owed := range x.owedRuns {
		if owed > 0 {
			x.w.fail("the change %v never started its run", made)
		}
	}
}
