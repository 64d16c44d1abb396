// Package watch reads a file while it grows.
//
// A [File] is an [io.Reader] that waits at the end of the file for more
// bytes. It reports [io.EOF] only when those bytes can no longer come, because
// the file was truncated or replaced or the pipe was closed; [File.Next] says
// which, and moves on to the new contents.
//
// File system notifications only shorten the wait. The file is polled as
// well, so following works where there are none, as on NFS.
package watch
