// Package runs keeps the recordings on disk: it makes their files, lists them,
// and tells one that is still being written from one that was cut off.
package runs
