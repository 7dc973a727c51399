package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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

// usageError also rewords what the parser of flags says in Go's own terms.
func usageError(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		flag, name := bad.GetFlag(), "--"+bad.GetFlag().Name
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand
		}
		kinds := map[string]string{"int": "a whole number", "intSlice": "whole numbers", "uint64": "a whole number from 0 up", "float64": "a number", "float64Slice": "numbers", "bool": "true or false"}
		if errors.Is(err, strconv.ErrRange) {
			err = fmt.Errorf("%s is %s, which is out of range", name, bad.GetValue())
		} else if kind := kinds[flag.Value.Type()]; kind != "" {
			err = fmt.Errorf("%s is %q; it must be %s", name, bad.GetValue(), kind)
		}
	}
	return fmt.Errorf("%w\nUsage: %s\nRun '%s --help' for more", err, cmd.UseLine(), cmd.CommandPath())
}

// explainMisuse makes wrong arguments show the usage, and makes an unknown
// subcommand an error, where cobra would print help and succeed.
func explainMisuse(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		explainMisuse(sub)
	}
	if cmd.Name() != "ispell" { // editors repeat flags, and leave them empty
		cmd.Flags().VisitAll(guardName)
	}
	if !cmd.Runnable() && cmd.HasParent() {
		cmd.SuggestionsMinimumDistance = 2
		cmd.Args = refuseSubcommand
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	} else if check := cmd.Args; check != nil {
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			err := check(cmd, args)
			switch {
			case err == nil:
				return nil
			case !strings.Contains(err.Error(), "arg(s)"):
			case len(args) > 0 && check(cmd, args[:1]) == nil || len(args) > 1 && check(cmd, args[:2]) == nil:
				err = errors.New("there are too many arguments")
			default:
				err = errors.New("an argument is missing")
			}
			return usageError(cmd, err)
		}
	}
}

// A nameValue is a flag that names one file or column. Taking only the last of
// two, or an unset shell variable for none, would silently answer another question.
type nameValue struct {
	pflag.Value
	given bool
}

func guardName(flag *pflag.Flag) {
	if _, quoted, ok := strings.Cut(flag.Usage, "`"); ok && flag.Value.Type() == "string" {
		isKind := func(kind string) bool { return strings.HasPrefix(quoted, kind) }
		if flag.Name == "column" || slices.ContainsFunc([]string{"FILE", "PATH", "DIR", "LIST", "TABLE"}, isKind) {
			flag.Value = &nameValue{Value: flag.Value}
		}
	}
}

func (v *nameValue) Set(name string) error {
	switch {
	case name == "":
		return errors.New("it is empty")
	case v.given:
		return errors.New("the flag may be given only once")
	}
	v.given = true
	return v.Value.Set(name)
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
