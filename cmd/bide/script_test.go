//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bide": main, "bide-on-terminal": mainOnTerminal})
}

// mainOnTerminal writes to the terminal that a script's ttyin has given it.
func mainOnTerminal() {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		panic(err)
	}
	os.Stdout, os.Stderr = terminal, terminal
	main()
}

// TestScripts runs testdata/*.txtar against the real command. Each is named for what it shows.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("NEXT_YEAR", strconv.Itoa(time.Now().Year()+1))
			// The race detector would otherwise add a second to every command.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			startPeer(env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "eventually": eventually, "capture": capture, "await": await, "closed": closed,
			"post": post, "called": called, "utf16": saveAsUTF16, "private": private, "expand": expand,
			"post-signed": postSigned, "inbox": inbox, "stored": stored,
		},
	})
}

// exits STATUS COMMAND... runs a command, and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, is := errors.AsType[*exec.ExitError](err); is {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func poll(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}

// eventually PATTERN COMMAND... repeats a command until its output matches.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	poll(ts, args[0], func() bool { return ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) })
}

// capture NAME PATTERN sets a variable to the pattern's group in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// await [FOLDER] waits until a server has announced itself in the data folder, and sets $URL.
func await(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(filepath.Join(cmp.Or(append(args, ".bide")...), "url"))
	poll(ts, path, func() bool {
		url, _ := os.ReadFile(path)
		ts.Setenv("URL", string(bytes.TrimSpace(url)))
		return len(url) > 0
	})
}

// closed URL waits until the server there accepts no more connections.
func closed(ts *testscript.TestScript, _ bool, args []string) {
	poll(ts, "the server to close", func() bool {
		connection, err := net.Dial("tcp", strings.TrimPrefix(args[0], "http://"))
		if err == nil {
			ts.Check(connection.Close())
		}
		return err != nil
	})
}

// utf16 FILE saves a file again as Windows PowerShell does.
func saveAsUTF16(ts *testscript.TestScript, _ bool, args []string) {
	text := "\ufeff" + strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	data, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

// expand FILE puts the script's variables into a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// private PATH... checks that only its owner can reach each.
func private(ts *testscript.TestScript, _ bool, args []string) {
	for _, path := range args {
		info, err := os.Stat(ts.MkAbs(path))
		ts.Check(err)
		if info.Mode().Perm()&0o077 != 0 {
			ts.Fatalf("%s has the mode %v", path, info.Mode())
		}
	}
}
