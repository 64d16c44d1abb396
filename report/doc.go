// Package report writes what a replay knows as text, JSON, Markdown and trace
// files. Text from the deployment never reaches the output as control
// characters or as markup.
package report
