package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/runtime/local"
)

func tokenFromEnvironment() string { return strings.TrimSpace(os.Getenv("BIDE_TOKEN")) }

// remote returns a command that needs a server.
func (a *app) remote(use, short, example string, run func(ctx context.Context, c *client.Client, args []string) error) *cobra.Command {
	return command(use, short, example, func(ctx context.Context, args []string) error {
		c, err := a.connect()
		if err != nil {
			return err
		}
		return run(ctx, c, args)
	})
}

// repeatable gives a command that creates something the flag with which a script can safely repeat it.
func (a *app) repeatable(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.idempotencyKey, "idempotency-key", "", "for 7 days, the same command with this `key` gives the first result and creates nothing")
	return cmd
}

// connect finds the server in the environment, or else in the data folder.
func (a *app) connect() (*client.Client, error) {
	// Else `events send --data '{…}'` would send an event without its data.
	if info, err := os.Stat(a.data); a.data != defaultData && (err != nil || !info.IsDir()) {
		return nil, usagef("--data names the data folder of `bide serve`, and %.60q is no folder", a.data)
	}
	named, token := strings.TrimRight(strings.TrimSpace(os.Getenv("BIDE_URL")), "/"), tokenFromEnvironment()
	config := client.Config{
		URL: named, Token: token, IdempotencyKey: a.idempotencyKey,
		IfUnreachable: "Check that BIDE_URL is Bide's address, and that Bide is running there.",
		IfRefused:     "Check BIDE_TOKEN: it must be that server's admin token, or one from `bide tokens create` that is not revoked.",
	}
	if named != "" {
		if err := local.CheckBaseURL("BIDE_URL", named); err != nil {
			return nil, err
		}
	}
	if named != "" && token != "" {
		return client.New(config), nil
	}

	folder := local.Folder(a.data)
	own, err := folder.URL()
	switch {
	case err != nil:
		return nil, err
	case named == "" && own == "":
		return nil, fmt.Errorf("no server is using the data folder %s\nStart one with `bide serve`, name its folder with --data, or set BIDE_URL and BIDE_TOKEN", folder)
	case named == "":
		config.IfUnreachable = fmt.Sprintf("That is the address in the data folder %s. Start the server again with `bide serve`, or set BIDE_URL and BIDE_TOKEN.", folder)
	case named != own && named != strings.Replace(own, "//127.0.0.1:", "//localhost:", 1):
		return nil, fmt.Errorf("BIDE_URL is %s, but BIDE_TOKEN is not set\nSet it, or unset BIDE_URL: a data folder's token goes only to that folder's own server", named)
	}
	// Also in place of localhost, which may lead to another program on ::1.
	config.URL = own
	if token == "" {
		config.IfRefused = fmt.Sprintf("That was the token in %s. If the server was started with BIDE_TOKEN, set the same here.", folder.TokenPath())
		if config.Token, err = folder.Token(); config.Token == "" {
			return nil, cmp.Or(err, fmt.Errorf("the server at %s was started with BIDE_TOKEN; set the same here", own))
		}
	}
	return client.New(config), nil
}
