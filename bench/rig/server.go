//go:build linux

package rig

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// Server is `bide serve` with default settings. It can be started again, at the same address and on the same data.
type Server struct {
	Program, Dir string
	// Sink is what workflows read as vars.SINK.
	Sink   string
	Limits Limits

	*Client
	Processes
	address string
}

// Limits is what a server is held to. The zero value leaves it the machine's.
type Limits struct {
	// Memory is megabytes, given as GOMEMLIMIT, since making a cgroup needs privileges.
	Memory int
	Files  int
}

// Start returns once the server is ready.
func (s *Server) Start(ctx context.Context) (err error) {
	if s.Client == nil {
		if s.address, err = FreeAddress(); err != nil {
			return err
		}
		s.Client = &Client{URL: "http://" + s.address, Token: rand.Text(), Transport: &http.Transport{MaxIdleConnsPerHost: 4 * BusyClients}}
	}
	cmd := exec.Command(s.Program, "serve", "--listen", s.address, "--data", s.Dir)
	if s.Limits.Files > 0 {
		// The shell sets the hard limit too, and then becomes the server.
		limit := fmt.Sprintf(`ulimit -n %d && exec "$@"`, s.Limits.Files)
		cmd = exec.Command("sh", append([]string{"-c", limit, "sh"}, cmd.Args...)...)
	}
	// The caller's own settings must not change what is measured.
	cmd.Env = []string{"BIDE_TOKEN=" + s.Token, "BIDE_VAR_SINK=" + s.Sink}
	if s.Limits.Memory > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprintf("GOMEMLIMIT=%dMiB", s.Limits.Memory))
	}
	return s.Launch(ctx, cmd, Healthy(ctx, s.URL))
}

// Healthy returns a check that the server at url answers its health check.
func Healthy(ctx context.Context, url string) func() error {
	client := &Client{URL: url, Transport: &http.Transport{DisableKeepAlives: true}}
	return func() error { return client.Call(ctx, http.MethodGet, "/healthz", "", nil) }
}

func (s *Server) current() *process { return s.Processes[len(s.Processes)-1] }

// Kill is `kill -9`, and returns once the process is gone.
func (s *Server) Kill() {
	_ = s.current().cmd.Process.Kill() // It may have ended already.
	<-s.current().exited
}

// Usage is what a process has taken since it started.
type Usage struct {
	CPU time.Duration
	// Resident and Peak are megabytes of memory.
	Resident, Peak uint64
}

// Usage returns that of the server's current process.
func (s *Server) Usage() (Usage, error) { return UsageOf(s.current().cmd.Process.Pid) }

// UsageOf returns the usage of a running process.
func UsageOf(pid int) (Usage, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return Usage{}, err
	}
	status, err := process.NewStatus()
	// This is the clock that clock_getcpuclockid(3) names. /proc counts only hundredths of a second.
	var cpu unix.Timespec
	err = errors.Join(err, unix.ClockGettime(int32(^pid<<3|2), &cpu))
	return Usage{CPU: time.Duration(cpu.Nano()), Resident: status.VmRSS >> 20, Peak: status.VmHWM >> 20}, err
}
