// Package analysis answers the questions that people ask of a replay: what is
// blocked, what a change endangers, why something failed and where the time went.
//
// Like package replay, it does no I/O, reads no clock and names no engine.
package analysis
