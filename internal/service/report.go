package service

import (
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/metrics"
)

// report tells the observer of what a commit has just made true.
func (s *Service) report(b *batch) {
	if !b.woken.At.IsZero() {
		s.config.Metrics.Woken(b.woken.Cause, s.now().Sub(b.woken.At))
	}
	for _, run := range b.ended {
		ended := metrics.Run{ID: run.ID, Workflow: run.Workflow, Status: run.Status, Took: run.EndedAt.Sub(run.TriggeredAt)}
		if fault := run.State.Totals.Ending.Fault; fault != nil {
			ended.Step, ended.Code = fault.Step, fault.Code
		}
		s.config.Metrics.RunEnded(ended)
	}
}

// reportRecords tells the observers of lines of history that have just been stored.
func (s *Service) reportRecords(run *ledger.Run, records []engine.Line) {
	for i := range records {
		record := &records[i]
		if s.config.Observe != nil {
			s.config.Observe(run.ID, *record)
		}
		if record.Status == engine.Suspended && record.Cause != nil {
			step, _ := engine.SplitPath(record.Path)
			s.config.Metrics.Retried(metrics.Attempt{Run: run.ID, Workflow: run.Workflow, Step: step, Code: record.Cause.Code})
		}
	}
}
