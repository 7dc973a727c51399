package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/kernels"
)

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "fuzzy",
		Short: "Find what is almost the same: words, documents, records, DNA and points",
		Long: `Find what is almost the same: words, documents, records, DNA and points.

Results are tab-separated rows on standard output. Inputs may be compressed,
and - is standard input. The exit status is 0 when done, 1 when check finds
misspellings, and 2 on an error.`,
		Example: `  fuzzy spell recieve
  fuzzy search names.txt "Jon Smith" -d 2
  fuzzy dedup docs corpus/`,
		Version:           version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return kernels.CapError() },
	}
	root.Flags().Bool("version", false, "print the version") // without cobra's -v, which is ispell's
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(commands()...)
	explainMisuse(root)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nRun '%s --help' for more", err, cmd.UseLine(), cmd.CommandPath())
}

// explainMisuse makes wrong arguments show the usage, and makes an unknown
// subcommand an error, where cobra would print help and succeed.
func explainMisuse(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		explainMisuse(sub)
	}
	if !cmd.Runnable() && cmd.HasParent() {
		cmd.SuggestionsMinimumDistance = 2
		cmd.Args = refuseSubcommand
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	} else if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			if err := check(cmd, args); err != nil {
				return usageError(cmd, err)
			}
			return nil
		}
	}
}

func refuseSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	return fmt.Errorf("unknown command %q for %q; use %s", args[0], cmd.CommandPath(), oneOf(names))
}

// oneOf lists choices for a message: "a, b or c".
func oneOf(choices []string) string {
	if len(choices) < 2 {
		return strings.Join(choices, "")
	}
	last := len(choices) - 1
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
