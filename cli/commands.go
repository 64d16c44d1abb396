package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// commandGroups are the headings of the help, the everyday one first, each with its commands in order.
var commandGroups = []struct {
	title    string
	commands []string
}{
	{"Deploy and watch:", []string{"run", "record", "attach", "demo"}},
	{"Look back:", []string{"list", "replay", "report", "history", "compare"}},
	{"Check and repair:", []string{"check", "show", "export"}},
	{"Manage recordings:", []string{"share", "prune"}},
}

func init() { cobra.EnableCommandSorting = false }

// addCommands gives root the commands that read recordings and the others, in the groups of the help.
func (a *app) addCommands(root *cobra.Command, others ...*cobra.Command) {
	commands := slices.Concat(others, []*cobra.Command{
		a.listCommand(), a.replayCommand(), a.reportCommand(), a.historyCommand(), a.compareCommand(),
		a.checkCommand(), a.showCommand(), a.exportCommand(), a.shareCommand(), a.pruneCommand(),
	})
	for _, group := range commandGroups {
		for _, name := range group.commands {
			i := slices.IndexFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == name })
			if i < 0 {
				continue
			}
			if !root.ContainsGroup(group.title) {
				root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
			}
			commands[i].GroupID = group.title
			root.AddCommand(commands[i])
			commands = slices.Delete(commands, i, i+1)
		}
	}
	root.AddCommand(commands...)
}
