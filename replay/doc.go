// Package replay works out the state of a stack at every entry of a
// [journal.Log]: its resources, pending operations, alias chains, requirement
// sets and findings.
//
// A [History] stores each fact about the state with the range of
// positions in which it holds, so the state at any entry is a query, a
// [Moment], and going back costs no more than going forward. Applying an entry
// costs what the entry touches, not the size of the stack.
//
// The package does no I/O, reads no clock and starts no goroutine.
package replay
