//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"bide/bench/rig"
)

func (s *session) byCommand() bool { return s.timing && s.via == viaCLI }

func (s *session) call(method, path, body string, answer any) {
	s.check(s.client.Call(s.ctx, method, path, body, answer))
}

// command runs `bide` with an input, and returns what it prints.
func (s *session) command(input string, args ...string) []byte {
	var notes bytes.Buffer
	cmd := exec.CommandContext(s.ctx, s.program, args...)
	cmd.Env = []string{"BIDE_URL=" + s.client.URL, "BIDE_TOKEN=" + s.client.Token}
	cmd.Dir = s.dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &notes
	output, err := cmd.Output()
	if err != nil {
		s.fail(fmt.Errorf("bide %s: %w: %.400s%.400s", strings.Join(args, " "), err, notes.Bytes(), output))
		return nil
	}
	s.commandsCPU.Add(int64(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()))
	return output
}

// document is a workflow or a calendar, and its path below /api.
type document struct{ path, text string }

func workflow(name, rest string) document {
	return document{"/workflows/" + name, "name: " + name + "\n" + rest + "\n"}
}

// save writes the documents into a file, and returns its name.
func (s *session) save(name string, documents ...document) string {
	var text strings.Builder
	for _, d := range documents {
		text.WriteString("---\n" + d.text)
	}
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(text.String()), 0o600))
	return name
}

func (s *session) apply(documents ...document) {
	if s.byCommand() {
		s.command("", "apply", s.save("documents.yaml", documents...))
		return
	}
	s.each(len(documents), func(i int) { s.call(http.MethodPut, "/api"+documents[i].path, documents[i].text, nil) })
}

func (s *session) validate(d document) {
	if s.byCommand() {
		s.command("", "validate", s.save("documents.yaml", d))
		return
	}
	s.call(http.MethodPut, "/api"+d.path+"?dry_run=true", d.text, nil)
}

func (s *session) start(name, input string) string {
	if s.byCommand() {
		return string(bytes.TrimSpace(s.command(input, "workflows", "run", name, "--input", "@-")))
	}
	id, err := s.client.Post(s.ctx, "/api/workflows/"+name+"/runs", `{"input":`+input+`}`)
	s.check(err)
	return id
}

// run makes a workflow's only run, and waits for it to have the status.
func (s *session) run(name, input, status string) string {
	id := s.start(name, input)
	s.await(name, status, 1)
	return id
}

// trigger posts orders to the webhook of w, whose auth is none.
func (s *session) trigger(count int) {
	s.each(count, func(i int) { s.call(http.MethodPost, "/hooks/w", order(i), nil) })
}

func (s *session) await(name, status string, count int) {
	s.check(s.client.AwaitAll(s.ctx, name, status, count))
}

func (s *session) show(id string) {
	if s.byCommand() {
		s.command("", "runs", "show", id, "--full")
		return
	}
	s.call(http.MethodGet, "/api/runs/"+id, "", nil)
}

// count lists all the runs of w that match a filter.
func (s *session) count(filter, value string) (found int) {
	if s.byCommand() {
		var list struct{ Items []struct{} }
		s.check(json.Unmarshal(s.command("", "runs", "list", "--workflow", "w", "--"+filter, value, "--limit", "0", "--json"), &list))
		return len(list.Items)
	}
	s.check(s.client.EachRun(s.ctx, "workflow=w&"+filter+"="+value, 100, func(rig.Run) bool {
		found++
		return true
	}))
	return found
}

func (s *session) resume(id string) {
	if s.byCommand() {
		s.command("", "runs", "resume", id)
		return
	}
	s.call(http.MethodPost, "/api/runs/"+id+"/resume", "", nil)
}

// bulk returns once the action is done to the runs of w.
func (s *session) bulk(action string) {
	if s.byCommand() {
		s.command("", "runs", action, "--workflow", "w", "--rate", "10000", "--yes")
		return
	}
	var job struct{ ID, Status string }
	s.call(http.MethodPost, "/api/bulk", fmt.Sprintf(`{"action":%q,"filter":{"workflow":"w"},"rate":10000}`, action), &job)
	s.check(rig.Poll(s.ctx, "the bulk job", func() (bool, error) {
		s.call(http.MethodGet, "/api/bulk/"+job.ID, "", &job)
		return job.Status == "done", nil
	}))
}

// event sends the event go with the key k.
func (s *session) event(data string) {
	if s.byCommand() {
		s.command(data, "events", "send", "go", "@-", "--key", "k")
		return
	}
	s.call(http.MethodPost, "/api/events", `{"name":"go","key":"k","data":`+data+`}`, nil)
}

// record changes the record deal/1.
func (s *session) record(patch string) {
	if s.byCommand() {
		s.command(patch, "records", "set", "deal/1", "@-")
		return
	}
	s.call(http.MethodPatch, "/api/records/deal/1", patch, nil)
}

func (s *session) bus(envelope string) {
	if s.byCommand() {
		s.command(envelope, "bus", "send", "@-")
		return
	}
	s.call(http.MethodPost, "/api/bus", envelope, nil)
}
