package cli

import "github.com/spf13/cobra"

func (a *app) followCommand() *cobra.Command { return &cobra.Command{Use: "stacktail"} }
func (a *app) replayCommand() *cobra.Command { return &cobra.Command{Use: "a"} }
func (a *app) runCommand() *cobra.Command    { return &cobra.Command{Use: "b"} }
func (a *app) recordCommand() *cobra.Command { return &cobra.Command{Use: "c"} }
func (a *app) listCommand() *cobra.Command   { return &cobra.Command{Use: "d"} }
func (a *app) demoCommand() *cobra.Command   { return &cobra.Command{Use: "e"} }
