//go:build linux

package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"bide/bench/rig"
)

const bideName = "bide"

// engine is one contestant.
type engine struct {
	name string
	// source is the folder of its main package.
	source string
	// start returns the URL of the chain's webhook once the engine is ready.
	start func(context.Context, *setup) (string, error)
}

// setup is what an engine gets for one round, and the processes that it starts.
type setup struct {
	rig.Processes
	program, dir, sink string
}

var engines = []engine{
	{bideName, "cmd/bide", startBide},
	{"dbos-postgres", "bench/dbos", startDBOSOnPostgres},
	{"dbos-sqlite", "bench/dbos", startDBOSOnSQLite},
}

func chooseEngines(names []string) ([]engine, error) {
	var chosen []engine
	for _, name := range names {
		i := slices.IndexFunc(engines, func(e engine) bool { return e.name == strings.TrimSpace(name) })
		if i < 0 {
			return nil, fmt.Errorf("unknown engine %q; choose among bide, dbos-postgres and dbos-sqlite", name)
		}
		chosen = append(chosen, engines[i])
	}
	return chosen, nil
}

func (e engine) program(programs string) string {
	return filepath.Join(programs, filepath.Base(e.source))
}

func startBide(ctx context.Context, s *setup) (string, error) {
	bide := &rig.Server{Program: s.program, Dir: s.dir, Sink: s.sink}
	err := bide.Start(ctx)
	s.Processes = bide.Processes
	if err != nil {
		return "", err
	}
	return bide.ApplyChain(ctx)
}

func startDBOSOnPostgres(ctx context.Context, s *setup) (string, error) {
	url, err := startPostgres(ctx, s)
	if err != nil {
		return "", err
	}
	return startDBOS(ctx, s, "-postgres", url+"&pool_max_conns=20")
}

func startDBOSOnSQLite(ctx context.Context, s *setup) (string, error) {
	return startDBOS(ctx, s, "-sqlite", "file:"+filepath.Join(s.dir, "dbos.db")+
		"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(ON)&_pragma=busy_timeout(5000)&_txlock=immediate")
}

func startDBOS(ctx context.Context, s *setup, storeFlag, store string) (string, error) {
	address, err := rig.FreeAddress()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(s.program, "-listen", address, "-sink", s.sink, storeFlag, store)
	return "http://" + address + "/hooks/chain", s.Launch(ctx, cmd, rig.Healthy(ctx, "http://"+address))
}
