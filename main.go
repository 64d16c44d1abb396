// Stacktail is a live monitor and time-travel debugger for Pulumi deployments.
package main

import (
	"os"

	"stacktail/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
