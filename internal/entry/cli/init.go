package cli

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/schema"
)

var (
	//go:embed starter/hello.yaml
	starterWorkflow []byte
	//go:embed starter/hello.test.yaml
	starterTest []byte
)

func (a *app) init() *cobra.Command {
	return command("init [FOLDER]", "Write a starter workflow, its test and the schema for editors", `
  bide init
  bide init workflows/`, func(_ context.Context, args []string) error {
		folder := cmp.Or(append(args, ".")...)
		created, err := writeStarter(folder)
		if err != nil {
			return err
		}
		return a.print(map[string][]string{"created": created}, func() {
			for _, path := range created {
				a.out.Linef("Created %s", path)
			}
			a.notes.Linef("\nTry them:\n  bide run %s\n  bide test %s\n  bide serve %[2]s", created[0], folder)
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
	workflow, test := filepath.Join(folder, "hello.yaml"), filepath.Join(folder, "hello.test.yaml")
	for _, path := range []string{workflow, test} {
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists, so nothing was written; name another folder", path)
		}
	}
	if err := errors.Join(createFile(workflow, starterWorkflow), createFile(test, starterTest)); err != nil {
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

func (a *app) schema() *cobra.Command {
	return command("schema", "Print the JSON Schema of workflows and calendars, for editors", `
  bide schema > bide.schema.json`, func(context.Context, []string) error {
		described, err := schema.JSON()
		if err != nil {
			return err
		}
		return a.out.JSON(described)
	})
}
