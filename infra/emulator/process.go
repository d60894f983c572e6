package emulator

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// The lifeline is a pipe on descriptor 3 that closes when this process ends,
// even by SIGKILL. watchLifeline ends its own process group when that happens.
const (
	watchLifeline = `(read -r _ <&3; kill 0) >/dev/null 2>&1 & `
	runOnLifeline = `exec 3<&0; ` + watchLifeline + `exec "$@" </dev/null`
)

// process is a child that cannot outlive this one.
type process struct {
	lifeline io.Closer
	exited   chan struct{}
}

// startProcess runs the command with only the given environment, so that no real AWS credentials reach it.
func startProcess(command, env []string, stdout, stderr io.Writer) (*process, error) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", runOnLifeline, "sh"}, command...)...)
	cmd.Env = env
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	// `kill 0` must reach the child's own process group, and nothing else.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{lifeline: stdin, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // It normally ends by a signal.
		close(p.exited)
	}()
	return p, nil
}

func (p *process) stop() {
	_ = p.lifeline.Close() // It is closed already if the child has exited.
	<-p.exited
}

// projectRoot returns the folder of the product's module, whichever package's tests are running.
var projectRoot = sync.OnceValues(func() (string, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "bide").Output()
	if err != nil {
		return "", fmt.Errorf("find the project: %w", err)
	}
	return strings.TrimSpace(string(dir)), nil
})

// tool returns the path of a program that the Makefile installs.
func tool(root, name string) (string, error) {
	path := filepath.Join(root, ".tools", name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("%w; `make test-aws` and `make stack` install it", err)
	}
	return path, nil
}
