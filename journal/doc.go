// Package journal reads what Pulumi writes about a deployment, and writes
// recordings.
//
// The shipping journal, the 2023 draft journal and the event log all become
// [Entry] values, and stack exports and checkpoints become [Snapshot] values.
// Formats are told apart by content. A [Decoder] turns bytes into records, and
// a [Log] puts those in order and divides them into epochs.
//
// Only identity and references are decoded. Inputs and outputs stay as bytes
// in a [Spool] until someone asks for them.
package journal
