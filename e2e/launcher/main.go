// Launcher stands before an engine as a package manager's shim does.
//
//	launcher dies|forwards PROGRAM [ARGUMENT...]
//
// It either dies of a signal without passing it on, as Pulumi's npm package
// does, or passes each one on. Like Node, it gives its child the default
// handling of signals, whatever it inherited.
package main

import (
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

func main() {
	signals := make(chan os.Signal, 3)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	engine := exec.Command(os.Args[2], os.Args[3:]...)
	engine.Stdin, engine.Stdout, engine.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := engine.Start(); err != nil {
		log.Fatal(err)
	}
	go func() {
		for sig := range signals {
			if os.Args[1] == "dies" {
				os.Exit(128 + int(sig.(syscall.Signal)))
			}
			_ = engine.Process.Signal(sig) // It may have just ended.
		}
	}()
	_ = engine.Wait() // The status says all.
	os.Exit(engine.ProcessState.ExitCode())
}
