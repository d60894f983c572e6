// Package connect finds the server that a command is meant for. A data folder's token goes only to that folder's own server.
package connect

import (
	"fmt"
	"os"
	"strings"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/runtime/local"
)

// DefaultData is the data folder unless --data names another.
const DefaultData local.Folder = ".bide"

// URLFromEnvironment returns BIDE_URL, which may be empty.
func URLFromEnvironment() string { return strings.TrimSpace(os.Getenv("BIDE_URL")) }

// TokenFromEnvironment returns BIDE_TOKEN, which may be empty.
func TokenFromEnvironment() string { return strings.TrimSpace(os.Getenv("BIDE_TOKEN")) }

// Find returns how to call the server that the environment names, or else the one that uses the data folder.
func Find(data local.Folder) (client.Config, error) {
	// Else `events send --data '{…}'` would send an event without its data.
	if data != DefaultData && !isFolder(data) {
		return client.Config{}, command.Usagef("--data names the data folder of `bide serve`, and %.60q is no folder", data)
	}
	config := client.Config{
		URL:           strings.TrimRight(URLFromEnvironment(), "/"),
		Token:         TokenFromEnvironment(),
		IfUnreachable: "Check that BIDE_URL is Bide's address, and that Bide is running there.",
		IfRefused:     "Check BIDE_TOKEN: it must be that server's admin token, or one from `bide tokens create` that is not revoked.",
	}
	if config.URL != "" {
		if err := local.CheckBaseURL("BIDE_URL", config.URL); err != nil {
			return client.Config{}, err
		}
		if config.Token != "" {
			return config, nil
		}
	}
	err := completeFrom(data, &config)
	return config, err
}

func isFolder(data local.Folder) bool {
	info, err := os.Stat(string(data))
	return err == nil && info.IsDir()
}

// completeFrom takes from the folder what the environment left out.
func completeFrom(folder local.Folder, config *client.Config) error {
	named := config.URL
	own, err := folder.URL()
	switch {
	case err != nil:
		return err
	case named == "" && own == "":
		return fmt.Errorf("no server is using the data folder %s\nStart one with `bide serve`, name its folder with --data, or set BIDE_URL and BIDE_TOKEN", folder)
	case named == "":
		config.IfUnreachable = fmt.Sprintf("That is the address in the data folder %s. Start the server again with `bide serve`, or set BIDE_URL and BIDE_TOKEN.", folder)
	case named != own && named != strings.Replace(own, "//127.0.0.1:", "//localhost:", 1):
		return fmt.Errorf("BIDE_URL is %s, but BIDE_TOKEN is not set\nSet it, or unset BIDE_URL: a data folder's token goes only to that folder's own server", named)
	}
	// Also in place of localhost, which may lead to another program on ::1.
	config.URL = own
	if config.Token != "" {
		return nil
	}
	config.IfRefused = fmt.Sprintf("That was the token in %s. If the server was started with BIDE_TOKEN, set the same here.", folder.TokenPath())
	config.Token, err = folder.Token()
	if err == nil && config.Token == "" {
		return fmt.Errorf("the server at %s was started with BIDE_TOKEN; set the same here", own)
	}
	return err
}
