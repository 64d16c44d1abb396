// Package runs keeps the recordings on disk. It makes their files, names them, tells one that is still
// being written from one that was cut off, and prunes them. It also answers what only several runs can:
// how long a step usually takes, and when a resource changed.
//
// The recordings are the only truth. What is known of each is kept in an index, which is a cache.
package runs
