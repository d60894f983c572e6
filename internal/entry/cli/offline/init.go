package offline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/schema"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/starter"
)

// starterCommands is `bide init` and `bide schema`.
type starterCommands struct{ screen *screen.Screen }

func (g starterCommands) init() *cobra.Command {
	return command.New("init [FOLDER]", "Write a starter workflow, its test and the schema for editors", `
  bide init
  bide init workflows/`, func(_ context.Context, args []string) error {
		folder := "."
		if len(args) > 0 && args[0] != "" {
			folder = args[0]
		}
		created, err := writeStarter(folder)
		if err != nil {
			return err
		}
		return g.screen.Print(map[string][]string{"created": created}, func() {
			for _, path := range created {
				g.screen.Out.Linef("Created %s", path)
			}
			g.screen.Notes.Linef("\nTry them:\n  bide run %s\n  bide test %s\n  bide serve %[2]s", created[0], folder)
		})
	})
}

// writeStarter writes workflow and test both or neither, since one is of no use beside somebody else's other.
func writeStarter(folder string) (created []string, err error) {
	described, err := schema.JSON()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	workflow := filepath.Join(folder, "hello.yaml")
	test := filepath.Join(folder, "hello.test.yaml")
	for _, path := range []string{workflow, test} {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists, so nothing was written; name another folder", path)
		}
	}
	if err := errors.Join(createFile(workflow, starter.Workflow), createFile(test, starter.Test)); err != nil {
		return nil, err
	}
	forEditors := filepath.Join(folder, "bide.schema.json")
	if err = createFile(forEditors, append(described, '\n')); errors.Is(err, fs.ErrExist) {
		return []string{workflow, test}, nil
	}
	return []string{workflow, test, forEditors}, err
}

func createFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func (g starterCommands) schema() *cobra.Command {
	return command.New("schema", "Print the JSON Schema of workflows and calendars, for editors", `
  bide schema > bide.schema.json`, func(context.Context, []string) error {
		described, err := schema.JSON()
		if err != nil {
			return err
		}
		return g.screen.Out.JSON(described)
	})
}
