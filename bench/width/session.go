//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"bide/bench/rig"
)

const (
	viaAPI     = "api"
	viaCLI     = "cli"
	viaLambda  = "lambda"
	viaConsole = "console"
)

var allInterfaces = []string{viaAPI, viaCLI, viaLambda, viaConsole}

// cost is what the timed part of a feature took. Its CPU is the server's and the commands', or with the Lambda handler this process's.
type cost struct{ cpu, wall time.Duration }

// session is one measure, on a fresh store. Its first failure ends ctx, after which its methods do nothing.
type session struct {
	ctx  context.Context
	fail context.CancelCauseFunc

	via, program, dir string
	client            *rig.Client
	usage             func() (rig.Usage, error)
	// reply is what /reply answers, and failing makes /flaky answer 400.
	reply   atomic.Pointer[string]
	failing atomic.Bool

	// timing is set during the timed part. All else goes through the API.
	timing      bool
	commandsCPU atomic.Int64
	cost        cost
}

func measure(ctx context.Context, program, via string, f feature, n int) (_ cost, err error) {
	ctx, cancel := context.WithTimeout(ctx, *deadline)
	defer cancel()
	s := &session{via: via, program: program}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	if s.dir, err = os.MkdirTemp(filepath.Dir(program), "data-"); err != nil {
		return cost{}, err
	}
	defer os.RemoveAll(s.dir)
	outside := httptest.NewServer(http.HandlerFunc(s.answer))
	defer outside.Close()

	start := s.startServer
	if via == viaLambda {
		start = s.startHandler
	}
	stop, err := start(outside.URL)
	if err != nil {
		return cost{}, err
	}
	// What a process does once is no part of any feature.
	s.apply(workflow("warm", "steps: ["+call("a", "/", "1")+"]"))
	s.show(s.run("warm", "1", "succeeded"))
	f.use(s, n)
	return s.cost, errors.Join(context.Cause(s.ctx), stop())
}

func (s *session) startServer(sink string) (stop func() error, err error) {
	server := &rig.Server{Program: s.program, Dir: filepath.Join(s.dir, "data"), Sink: sink}
	if err := server.Start(s.ctx); err != nil {
		return nil, errors.Join(err, server.LastWords())
	}
	s.client, s.usage = server.Client, server.Usage
	return func() error {
		server.Kill()
		if s.ctx.Err() != nil {
			return server.LastWords()
		}
		return nil
	}, nil
}

// answer is the service that workflows call.
func (s *session) answer(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body) // A caller that hangs up needs no answer.
	w.Header().Set("Content-Type", "application/json")
	reply := `{"ok":true,"ticket":"T-20931"}`
	if r.URL.Path == "/reply" {
		reply = *s.reply.Load()
	} else if r.URL.Path == "/flaky" && s.failing.Load() {
		w.WriteHeader(http.StatusBadRequest)
	}
	_, _ = io.WriteString(w, reply)
}

func (s *session) timed(part func()) {
	before, err := s.usage()
	s.check(err)
	start := time.Now()
	s.timing = true
	part()
	s.timing = false
	after, err := s.usage()
	s.check(err)
	s.cost = cost{after.CPU - before.CPU + time.Duration(s.commandsCPU.Load()), time.Since(start)}
}

func (s *session) check(err error) {
	if err != nil {
		s.fail(err)
	}
}

func (s *session) expect(what string, got, want int) {
	if got != want {
		s.fail(fmt.Errorf("%s: got %d, want %d", what, got, want))
	}
}

// each calls do with 0 to count-1, from several clients at once.
func (s *session) each(count int, do func(i int)) {
	const clients = 16
	s.check(rig.Each(s.ctx, count, clients, func(ctx context.Context, i int) error {
		do(i)
		return ctx.Err()
	}))
}
