package scenario

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/base/times"
)

// The entries of this file are what an operator does to workflows and runs.

func readApply(r *reader, n document.Node, entry document.Fields) action {
	var documents []storable
	if expectsRefusal(entry) {
		documents = r.refusableDocuments(n)
	} else {
		documents = r.validDocuments(n)
	}
	held := readHeld(entry)
	names := make([]string, len(documents))
	for i, doc := range documents {
		names[i] = doc.name
	}
	return action{"apply " + strings.Join(names, ", "), func(ctx context.Context, p *player, _ *Outcome) error {
		return p.apply(ctx, documents, held)
	}}
}

func readHeld(entry document.Fields) apitypes.Choice {
	if !entry.Has("held") {
		return ""
	}
	return document.Choice(entry.Get("held"), apitypes.Choices...)
}

func readDisable(_ *reader, n document.Node, entry document.Fields) action {
	name, _ := n.Text()
	held := readHeld(entry)
	return action{"disable " + name, func(ctx context.Context, p *player, _ *Outcome) error {
		_, err := p.service.Workflows.Disable(ctx, name, held)
		return err
	}}
}

func readEnable(_ *reader, n document.Node, _ document.Fields) action {
	name, _ := n.Text()
	return action{"enable " + name, func(ctx context.Context, p *player, _ *Outcome) error {
		_, err := p.service.Workflows.Enable(ctx, name)
		return err
	}}
}

func readPause(_ *reader, n document.Node, _ document.Fields) action {
	name, _ := n.Text()
	return action{"pause " + name, func(ctx context.Context, p *player, _ *Outcome) error {
		_, err := p.service.Workflows.Pause(ctx, name)
		return err
	}}
}

func readUnpause(_ *reader, n document.Node, entry document.Fields) action {
	name, _ := n.Text()
	held := readHeld(entry)
	return action{"unpause " + name, func(ctx context.Context, p *player, _ *Outcome) error {
		_, err := p.service.Workflows.Unpause(ctx, name, held)
		return err
	}}
}

func readDelete(_ *reader, n document.Node, entry document.Fields) action {
	name, _ := n.Text()
	cancelRuns := entry.Get("cancel_runs").Flag()
	return action{"delete " + name, func(ctx context.Context, p *player, _ *Outcome) error {
		return p.service.Workflows.Delete(ctx, name, apitypes.DeleteOptions{CancelRuns: cancelRuns})
	}}
}

// onRun makes an action that acts on the run whose number is in n.
func onRun(verb string, n document.Node, do func(context.Context, *player, *followedRun, *Outcome) error) action {
	number := n.Int(1, math.MaxInt32, 1)
	return action{fmt.Sprintf("%s run %d", verb, number), func(ctx context.Context, p *player, outcome *Outcome) error {
		if number > len(p.follower.runs) {
			return refuse.Errorf(refuse.ErrInvalid, "there is no run %d; %d have been created so far", number, len(p.follower.runs))
		}
		return do(ctx, p, p.follower.runs[number-1], outcome)
	}}
}

func readCancel(_ *reader, n document.Node, _ document.Fields) action {
	return onRun("cancel", n, func(ctx context.Context, p *player, run *followedRun, _ *Outcome) error {
		err := p.service.Runs.Cancel(ctx, run.id)
		if run.worker != nil {
			run.worker.recheckNow()
		}
		return err
	})
}

func readRelease(_ *reader, n document.Node, _ document.Fields) action {
	return onRun("release", n, func(ctx context.Context, p *player, run *followedRun, _ *Outcome) error {
		return p.service.Runs.Release(ctx, run.id)
	})
}

func readRerun(_ *reader, n document.Node, entry document.Fields) action {
	options := apitypes.RerunOptions{Input: readJSON(entry.Get("input")), NewInput: entry.Has("input"), Force: entry.Get("force").Flag()}
	return onRun("rerun", n, func(ctx context.Context, p *player, run *followedRun, outcome *Outcome) error {
		admitted, err := p.service.Runs.Rerun(ctx, run.id, options)
		if err == nil {
			p.witness.noteAdmitted(outcome, admitted)
		}
		return err
	})
}

func readResume(_ *reader, n document.Node, entry document.Fields) action {
	options := apitypes.ResumeOptions{Current: onCurrent(entry.Get("version")), Rename: readRename(entry.Get("rename")), Force: entry.Get("force").Flag()}
	return onRun("resume", n, func(ctx context.Context, p *player, run *followedRun, _ *Outcome) error {
		return p.service.Runs.Resume(ctx, run.id, options)
	})
}

// readRename gives "" for a step that is gone.
func readRename(n document.Node) map[string]string {
	rename := map[string]string{}
	for _, pair := range n.Pairs() {
		id := ""
		if !pair.Value.IsNull() {
			id, _ = pair.Value.Text()
		}
		rename[pair.Name()] = id
	}
	return rename
}

func onCurrent(version document.Node) bool {
	return document.Choice(version, "own", "current") == "current"
}

func readBulk(r *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("action", "filter", "rate", "dry_run", "version", "rename")
	request := apitypes.BulkRequest{
		Action: document.Choice(f.Require("action"), apitypes.CancelRuns, apitypes.RerunRuns, apitypes.ResumeRuns, apitypes.ReleaseRuns),
		DryRun: f.Get("dry_run").Flag(), Current: onCurrent(f.Get("version")), Rename: readRename(f.Get("rename")),
	}
	request.Rate, _ = document.Parsed(f.Get("rate"), parseRate)

	request.Filter, request.OlderThan = r.filter(f.Get("filter"))
	return action{"bulk " + string(request.Action), func(ctx context.Context, p *player, outcome *Outcome) error {
		job, err := p.service.Jobs.Start(ctx, request)
		if err == nil {
			outcome.Job = &job
		}
		return err
	}}
}

// filter reads the filter of a bulk job. Its times may be durations after the scenario's start.
func (r *reader) filter(n document.Node) (filter apitypes.RunFilter, olderThan time.Duration) {
	var keys []string
	for _, field := range apitypes.FilterFields {
		keys = append(keys, field.Name)
	}
	f := n.Fields(append(keys, "older_than")...)
	for _, field := range apitypes.FilterFields {
		r.filterField(f.Get(field.Name), field, &filter)
	}
	olderThan, _ = document.Parsed(f.Get("older_than"), times.ParseDuration)
	return filter, olderThan
}

func (r *reader) filterField(n document.Node, field apitypes.FilterField, filter *apitypes.RunFilter) {
	var texts []string
	if field.Type == apitypes.FilterChoices {
		for _, item := range n.OneOrMany() {
			texts = append(texts, document.Choice(item, field.Options...))
		}
	} else if text, ok := n.Text(); ok {
		texts = []string{text}
	}
	for _, text := range texts {
		if err := field.Read(filter, text, r.parseMoment); err != nil {
			n.Errorf("%s: %v", n.Name, err)
		}
	}
}

func parseRate(text string) (float64, error) {
	rate, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(rate) {
		return 0, fmt.Errorf("%q is not a number of runs a second", text)
	}
	return rate, nil
}
