package api

import (
	"encoding/json"
	"errors"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/entry/api/problem"
)

// RunFilter selects runs, in a list's query and in a bulk job's body.
type RunFilter struct {
	Workflow string   `query:"workflow" json:"workflow,omitempty"`
	Status   statuses `query:"status,explode" json:"status,omitempty" doc:"One status or several."`
	Step     string   `query:"step" json:"step,omitempty" doc:"The step at which the run failed or is parked."`
	Error    string   `query:"error" json:"error,omitempty" doc:"An error's code, or a part of the run's reason."`
	Since    string   `query:"since" json:"since,omitempty" doc:"Triggered at or after this time, which without an offset is in UTC."`
	Until    string   `query:"until" json:"until,omitempty" doc:"Triggered before this time."`
}

func (f RunFilter) filter() (filter apitypes.RunFilter, err error) {
	filter = apitypes.RunFilter{Workflow: f.Workflow, Statuses: keywords[engine.Status](f.Status), Step: f.Step, Error: f.Error}
	if filter.Since, err = optionalTime("since", f.Since); err == nil {
		filter.Until, err = optionalTime("until", f.Until)
	}
	return filter, err
}

func optionalTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	t, err := times.ParseTime(text, time.UTC)
	if err != nil {
		return t, problem.BadRequest("%s: %v", name, err)
	}
	return t, nil
}

// statuses is a list, or in JSON also one status alone.
type statuses []string

// UnmarshalJSON implements json.Unmarshaler.
func (s *statuses) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = []byte("[" + string(data) + "]")
	}
	if json.Unmarshal(data, (*[]string)(s)) != nil {
		return errors.New("filter.status must be a status or a list of them")
	}
	return nil
}
