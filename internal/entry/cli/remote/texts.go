package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// textCommands is `bide secrets` and `bide vars`.
type textCommands tools

func (g textCommands) secrets() *cobra.Command {
	const example = `
  bide secrets set PAY_KEY
  bide secrets set PAY_KEY < key.txt`
	return command.Group("secrets", "Keep the values that workflows read as secrets.NAME", example,
		g.set(client.Secret, example), g.list(client.Secret), g.delete(client.Secret, "PAY_KEY"))
}

func (g textCommands) vars() *cobra.Command {
	const example = `
  bide vars set SHOP_URL https://shop.example.com`
	return command.Group("vars", "Keep the plain values that workflows read as vars.NAME", example,
		g.set(client.Var, example), g.list(client.Var), g.delete(client.Var, "SHOP_URL"))
}

func (g textCommands) set(kind client.TextKind, example string) *cobra.Command {
	return g.server.command("set NAME [VALUE]", fmt.Sprintf("Store a %s; without VALUE, read it from standard input", kind), example,
		func(ctx context.Context, c *client.Client, args []string) (err error) {
			name := args[0]
			text := args[len(args)-1]
			// The server's refusal of the name would repeat the value.
			if strings.Contains(name, "=") {
				return command.Usagef("NAME and VALUE are two arguments, with no = between them")
			}
			if len(args) == 1 {
				if text, err = g.askFor(name); err != nil {
					return err
				}
			}
			// JSON would carry other bytes as U+FFFD, and so store another value.
			if !utf8.ValidString(text) {
				return errors.New("the value is not UTF-8 text; store binary data as base64")
			}
			if err := c.Texts.Set(ctx, kind, name, text); err != nil {
				return err
			}
			return g.screen.Say(map[string]string{"name": name}, "Stored %s %s", kind, name)
		})
}

// askFor reads a value from standard input, without echo on a terminal, and drops one final line end.
func (g textCommands) askFor(name string) (text string, err error) {
	var data []byte
	if screen.IsTerminal(os.Stdin) {
		_, _ = fmt.Fprintf(g.screen.Notes, "Value of %s (not shown): ", name)
		data, err = term.ReadPassword(int(os.Stdin.Fd()))
		g.screen.Notes.Linef("")
	} else {
		data, err = command.ReadText(os.Stdin)
	}
	text, ended := strings.CutSuffix(string(data), "\n")
	if ended {
		text = strings.TrimSuffix(text, "\r")
	}
	if err == nil && text == "" {
		err = errors.New(`standard input held no value; to store an empty one, give "" as VALUE`)
	}
	return text, err
}

func (g textCommands) list(kind client.TextKind) *cobra.Command {
	short := "List vars with their values"
	shown := columns[client.Text]{
		headings: []string{"Name", "Value"},
		row:      func(t client.Text) []any { return []any{t.Name, *t.Value} },
		empty:    fmt.Sprintf("There are no %ss.", kind),
	}
	if kind == client.Secret {
		short = "List the names of secrets"
		shown.headings = nil
		shown.row = func(t client.Text) []any { return []any{t.Name} }
	}
	return g.server.command("list", short, fmt.Sprintf("  bide %ss list", kind), func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, g.screen, c.Texts.List(kind), paging{}, shown)
	})
}

func (g textCommands) delete(kind client.TextKind, example string) *cobra.Command {
	return g.server.command("delete NAME", "Delete a "+string(kind), fmt.Sprintf("  bide %ss delete %s", kind, example),
		func(ctx context.Context, c *client.Client, args []string) error {
			if err := c.Texts.Delete(ctx, kind, args[0]); err != nil {
				return err
			}
			return g.screen.Say(map[string]string{"deleted": args[0]}, "Deleted %s %s", kind, args[0])
		})
}
