package main

import (
	"context"
	"log/slog"

	"github.com/rogpeppe/go-internal/testscript"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/entry/runtime/local"
)

// stored FILE [SOURCE] puts a workflow into the data folder as another version of Bide might have:
// with no check for slips, and under the text of SOURCE, which need not compile.
func stored(ts *testscript.TestScript, _ bool, args []string) {
	w, _, err := workflow.Parse(args[0], []byte(ts.ReadFile(args[0])))
	ts.Check(err)
	w.Source = ts.ReadFile(args[len(args)-1])
	runtime, err := local.Open(local.Config{Folder: local.Folder(ts.MkAbs(".bide")), Log: slog.New(slog.DiscardHandler)})
	ts.Check(err)
	_, err = runtime.Service.Workflows.Apply(context.Background(), w, apitypes.ApplyOptions{FromFile: true})
	ts.Check(err)
	ts.Check(runtime.Close())
}
