// Package record runs a deployment and writes a recording of what it does.
//
// A [Driver] knows one engine, and turns a command line into a [Job]. A
// [Session] runs the job and gives it all that is the same for every engine:
// the [Recording], private files, processes, the terminal and signals. A
// recording can also be made alone, of a deployment that runs elsewhere.
//
// The deployment comes first. Whatever a person or a CI runner does, the engine
// fares as it would alone, or better. Nothing that it needs passes through this
// process except a pty, whose loss it survives. Whatever goes wrong with the
// recording is reported, and the deployment goes on.
package record
