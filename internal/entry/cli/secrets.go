package cli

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
	"bide/internal/entry/cli/screen"
)

func (a *app) secrets() *cobra.Command {
	const example = `
  bide secrets set PAY_KEY
  bide secrets set PAY_KEY < key.txt`
	return group("secrets", "Keep the values that workflows read as secrets.NAME", example,
		a.setText(client.Secret, example), a.listTexts(client.Secret), a.deleteText(client.Secret, "PAY_KEY"))
}

func (a *app) vars() *cobra.Command {
	const example = `
  bide vars set SHOP_URL https://shop.example.com`
	return group("vars", "Keep the plain values that workflows read as vars.NAME", example,
		a.setText(client.Var, example), a.listTexts(client.Var), a.deleteText(client.Var, "SHOP_URL"))
}

func (a *app) setText(kind client.TextKind, example string) *cobra.Command {
	return a.remote("set NAME [VALUE]", fmt.Sprintf("Store a %s; without VALUE, read it from standard input", kind), example,
		func(ctx context.Context, c *client.Client, args []string) (err error) {
			name, text := args[0], args[len(args)-1]
			// The server's refusal of the name would repeat the value.
			if strings.Contains(name, "=") {
				return usagef("NAME and VALUE are two arguments, with no = between them")
			}
			if len(args) == 1 {
				if text, err = a.askFor(name); err != nil {
					return err
				}
			}
			// JSON would carry other bytes as U+FFFD, and so store another value.
			if !utf8.ValidString(text) {
				return errors.New("the value is not UTF-8 text; store binary data as base64")
			}
			if err := c.SetText(ctx, kind, name, text); err != nil {
				return err
			}
			return a.say(map[string]string{"name": name}, "Stored %s %s", kind, name)
		})
}

// askFor reads a value from standard input, without echo on a terminal, and drops one final line end.
func (a *app) askFor(name string) (text string, err error) {
	var data []byte
	if screen.IsTerminal(os.Stdin) {
		_, _ = fmt.Fprintf(a.notes, "Value of %s (not shown): ", name)
		data, err = term.ReadPassword(int(os.Stdin.Fd()))
		a.notes.Linef("")
	} else {
		data, err = readText(os.Stdin)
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

func (a *app) listTexts(kind client.TextKind) *cobra.Command {
	short, shown := "List vars with their values", columns[client.Text]{
		headings: []string{"Name", "Value"},
		row:      func(t client.Text) []any { return []any{t.Name, *t.Value} },
		empty:    fmt.Sprintf("There are no %ss.", kind),
	}
	if kind == client.Secret {
		short, shown.headings, shown.row = "List the names of secrets", nil, func(t client.Text) []any { return []any{t.Name} }
	}
	return a.remote("list", short, fmt.Sprintf("  bide %ss list", kind), func(ctx context.Context, c *client.Client, _ []string) error {
		return printList(ctx, a, c.Texts(kind), paging{}, shown)
	})
}

func (a *app) deleteText(kind client.TextKind, example string) *cobra.Command {
	return a.remote("delete NAME", "Delete a "+string(kind), fmt.Sprintf("  bide %ss delete %s", kind, example),
		func(ctx context.Context, c *client.Client, args []string) error {
			if err := c.DeleteText(ctx, kind, args[0]); err != nil {
				return err
			}
			return a.say(map[string]string{"deleted": args[0]}, "Deleted %s %s", kind, args[0])
		})
}
