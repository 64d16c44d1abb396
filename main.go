// Stacktail watches, records and replays deployments of Pulumi, OpenTofu and Terraform in a terminal.
package main

import (
	"os"

	"stacktail/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
