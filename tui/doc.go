// Package tui shows a [live.Feed] in the terminal.
//
// The root model follows the feed and routes each message to one screen: the dashboard,
// the help, the picker over earlier runs, or the one that waits for input. Each message
// borrows the feed once, and leaves a picture that refers to nothing in it. View only draws that.
//
// The dashboard lays out the windows of package panes. Each is given a read-only
// scene (package scene), and yields lines for package draw.
package tui
