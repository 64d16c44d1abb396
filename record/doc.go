// Package record runs Pulumi and writes a recording of what it does.
//
// The deployment comes first. Pulumi writes its events to a regular file, which
// never makes it wait, and nothing that it needs passes through this process
// except, under [Session.RunOnTerminal], a pty whose loss it survives. Whatever
// goes wrong with the recording is reported, and the deployment goes on.
package record
