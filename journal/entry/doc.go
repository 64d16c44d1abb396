// Package entry is the vocabulary that every engine's input is turned into, and
// the contract that an engine and its formats fulfil. It knows no engine.
//
// A [Reader] turns text into [Record] values. Most records are entries, each of
// which says what it adds to the state, removes from it and marks in it. A
// [Format] declares the traits in which streams differ, and an [Engine] supplies
// names, secrets, advice and the export of a state.
package entry
