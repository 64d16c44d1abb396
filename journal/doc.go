// Package journal reads what a deployment engine writes, and writes recordings.
//
// A [Decoder] turns bytes into the records of package [entry], whatever engine
// and format they come from; formats are told apart by content. A [Log] puts
// those records in order and divides them into epochs. A [Writer] appends to a
// journal or a recording.
//
// Only identity and references are decoded. Inputs and outputs stay as bytes
// in a [Spool] until someone asks for them.
package journal
