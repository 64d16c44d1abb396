// Package tui shows a [live.Feed] in the terminal.
//
// Each message borrows the feed once, is dispatched, and leaves a finished
// frame. A pane is a function from the scene, which is the history at one
// entry, to rows that are built only if they are visible.
package tui
