// Bide runs durable workflows. See `bide help`.
package main

import (
	"os"
	_ "time/tzdata" // Workflows name time zones, which the machine need not have.

	"bide/internal/entry/cli"
)

func main() { os.Exit(cli.Main()) }
