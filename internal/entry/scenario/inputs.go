package scenario

import (
	"context"
	"fmt"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// The entries of this file bring data in from outside.

func readWebhook(_ *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("workflow", "json", "headers", "query")
	name, _ := f.Require("workflow").Text()
	request := readRequest(f)
	return action{"webhook to " + name, func(ctx context.Context, p *player, outcome *Outcome) error {
		hook, err := p.service.Webhooks.Find(ctx, name)
		if err != nil {
			return err
		}
		admitted, err := hook.Deliver(ctx, request)
		if err != nil {
			return err
		}
		p.witness.noteAdmitted(outcome, admitted)
		if hook.Sync() {
			return p.callers.await(ctx, outcome, admitted)
		}
		return nil
	}}
}

func readRequest(f document.Fields) apitypes.Request {
	request := apitypes.Request{Body: readJSON(f.Get("json")), Header: readHeader(f.Get("headers")), Query: readQuery(f.Get("query"))}
	if f.Has("json") {
		defaultType(request.Header, "application/json")
	}
	return request
}

func readJSON(n document.Node) any {
	data := n.JSON()
	if err := value.Check(data); err != nil {
		n.Errorf("%s: %v", n.Name, err)
	}
	return data
}

func readRun(_ *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("workflow", "input")
	name, _ := f.Require("workflow").Text()
	input := readJSON(f.Get("input"))
	return action{"run " + name + " by hand", func(ctx context.Context, p *player, outcome *Outcome) error {
		admitted, err := p.service.Manual.Start(ctx, name, input, "")
		if err == nil {
			p.witness.noteAdmitted(outcome, admitted)
		}
		return err
	}}
}

func readEvent(_ *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("name", "key", "data")
	event := apitypes.Event{Data: readJSON(f.Get("data"))}
	event.Name, _ = f.Require("name").Text()
	what := "event " + event.Name
	event.Key, _ = f.Get("key").Text()
	if event.Key != "" {
		what += " with key " + event.Key
	}
	return action{what, func(ctx context.Context, p *player, _ *Outcome) error { return p.service.Events.Send(ctx, event) }}
}

func readBus(_ *reader, n document.Node, _ document.Fields) action {
	envelope := readObject(n)
	return action{fmt.Sprintf("bus event %v from %v", envelope["detail-type"], envelope["source"]), func(ctx context.Context, p *player, _ *Outcome) error {
		return p.emit(ctx, envelope)
	}}
}

func readObject(n document.Node) map[string]any {
	object, isObject := readJSON(n).(map[string]any)
	if n.Present() && !isObject {
		n.Errorf("%s must be a mapping of fields to values", n.Name)
	}
	return object
}

func readRecord(_ *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("key", "set", "delete")
	key, _ := document.Parsed(f.Require("key"), workflow.ParseRecordKey)
	if f.Get("delete").Flag() {
		f.Forbid("to a record that is deleted", "set")
		return action{"delete record " + key.String(), func(ctx context.Context, p *player, _ *Outcome) error {
			return p.service.Records.Delete(ctx, key)
		}}
	}
	patch := readObject(f.Require("set"))
	return action{"set record " + key.String(), func(ctx context.Context, p *player, _ *Outcome) error {
		_, err := p.service.Records.Patch(ctx, key, patch)
		return err
	}}
}

func readCallback(_ *reader, n document.Node, _ document.Fields) action {
	f := n.Fields("run", "name", "index", "json", "query")
	name, _ := f.Require("name").Text()
	request := readRequest(f)
	var indices string
	items := f.Get("index").OneOrMany()
	for _, item := range items {
		indices += "." + strconv.Itoa(item.Int(0, workflow.MaxLoopItems-1, 0))
	}
	return onRun("callback "+name+indices+" to", f.Require("run"), func(ctx context.Context, p *player, run *followedRun, _ *Outcome) error {
		wait := p.versions[run.version].Callbacks[name]
		if wait == nil {
			return refuse.Errorf(refuse.ErrInvalid, "workflow %s has no callback %q", run.version.workflow, name)
		}
		if wait.Loops != len(items) {
			return refuse.Errorf(refuse.ErrInvalid, "the callback %s is inside %d loops, and index must give the item of each", name, wait.Loops)
		}
		address, err := p.service.Callbacks.AddressOf(ctx, run.id, wait.ID+indices)
		if err != nil {
			return err
		}
		return p.service.Callbacks.Answer(ctx, address, request)
	})
}
