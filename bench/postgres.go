//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"bide/bench/rig"
)

// nobody is the user that Postgres runs as in place of root, which it refuses.
const nobody = 65534

// startPostgres starts a new server with default settings in s.dir, and returns its URL.
func startPostgres(ctx context.Context, s *setup) (string, error) {
	bin, err := findPostgres()
	if err != nil {
		return "", err
	}
	var user *syscall.Credential
	if os.Geteuid() == 0 {
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(s.dir, nobody, nobody); err != nil {
			return "", err
		}
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), args...)
		cmd.Dir = s.dir
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		return cmd
	}
	if output, err := command("initdb", "-D", "data", "-U", "bench", "--auth=trust", "--encoding=UTF8", "--no-locale").CombinedOutput(); err != nil {
		return "", fmt.Errorf("initdb in %s: %w\n%s", s.dir, err, output)
	}
	address, err := rig.FreeAddress()
	if err != nil {
		return "", err
	}
	host, port, _ := net.SplitHostPort(address)
	url := "postgres://bench@" + address + "/postgres?sslmode=disable"
	server := command("postgres", "-D", "data", "-h", host, "-p", port, "-c", "unix_socket_directories=")
	return url, s.Launch(ctx, server, func() error { return command("pg_isready", "-d", url).Run() })
}

// findPostgres returns the folder of the server's programs, which Debian keeps off PATH.
func findPostgres() (string, error) {
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	slices.Reverse(installed)
	for _, candidate := range append([]string{"initdb"}, installed...) {
		if path, err := exec.LookPath(candidate); err == nil {
			path, err = filepath.EvalSymlinks(path)
			return filepath.Dir(path), err
		}
	}
	return "", errors.New("found no initdb on PATH or under /usr/lib/postgresql; install the PostgreSQL server " +
		"(apt install postgresql), or leave it out with -engines bide,dbos-sqlite")
}
