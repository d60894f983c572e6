//go:build !aws

package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

const testsAtOnce = 64

var localPace = pace{patience: 90 * time.Second, slowestPoll: 200 * time.Millisecond, lead: 4 * time.Second, timer: 2 * time.Second}

// binary is the path of cmd/bide, built from this checkout.
var binary = shared(func() (string, func(), error) {
	if err := dependOn("../cmd", "../internal"); err != nil {
		return "", nil, err
	}
	// With a fixed place for it, Go links the binary again only when its code has changed.
	path, err := filepath.Abs("../bin/e2e/bide")
	if err != nil {
		return "", nil, err
	}
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "../cmd/bide").CombinedOutput(); err != nil {
		return "", nil, fmt.Errorf("build cmd/bide: %w\n%s", err, output)
	}
	return path, func() {}, nil
})

// own returns a server for this test alone.
func own(t *testing.T) *server {
	t.Helper()
	s := &server{t: t, folder: t.TempDir(), installation: installation{token: rand.Text(), pace: localPace}}
	t.Cleanup(func() {
		s.kill()
		if t.Failed() {
			t.Logf("the server's log:\n%s", s.Logs())
		}
	})
	s.start()
	return s
}

// server is a `bide serve` process, which can be killed and started again on the same data.
type server struct {
	installation
	t      *testing.T
	folder string
	// life counts the starts. Workflows read it as vars.LIFE.
	life    int
	process *os.Process
	exited  chan struct{}
}

var listening = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)\D`)

// start returns once the server has said where it listens.
func (s *server) start() {
	s.t.Helper()
	log, err := os.OpenFile(s.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	check(s.t, err)
	defer log.Close()
	earlier := len(s.Logs())

	s.life++
	cmd := exec.Command(binary(s.t), "serve", "--listen", "127.0.0.1:0", "--data", filepath.Join(s.folder, "data"))
	cmd.Env = []string{"BIDE_TOKEN=" + s.token, fmt.Sprint("BIDE_VAR_LIFE=", s.life)}
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.folder, log, log
	check(s.t, cmd.Start())
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // It normally ends by a signal.
		close(exited)
	}()

	s.poll(s.t, "the server to listen", func() bool {
		select {
		case <-exited:
			s.t.Fatalf("the server ended with %s", cmd.ProcessState)
		default:
		}
		address := listening.FindStringSubmatch(s.Logs()[earlier:])
		if address != nil {
			s.url = address[1]
		}
		return address != nil
	})
}

// kill is `kill -9`, and returns once the process is gone.
func (s *server) kill() {
	if s.process != nil {
		_ = s.process.Kill() // It may have ended already.
		<-s.exited
	}
}

func (s *server) logPath() string { return filepath.Join(s.folder, "log") }

// Logs returns all that the server has printed, in all its lives.
func (s *server) Logs() string {
	s.t.Helper()
	text, err := os.ReadFile(s.logPath())
	check(s.t, err)
	return string(text)
}

// targetOfManyWrites differs from target only on the emulated stack.
func targetOfManyWrites(t *testing.T) installation { return target(t) }
