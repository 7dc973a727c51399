package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const referencePage = "docs/reference.md"

var update = flag.Bool("update", false, "rewrite "+referencePage)

func TestManualReference(t *testing.T) {
	want := reference(newRootCommand())
	if *update {
		if err := os.WriteFile(filepath.Join(repository, referencePage), []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if readFile(t, referencePage) != want {
		t.Errorf("%s is out of date: run go test ./cmd/fuzzy -run ManualReference -update", referencePage)
	}
}

func reference(root *cobra.Command) string {
	commands := slices.DeleteFunc(commandTree(root), func(cmd *cobra.Command) bool { return cmd.HasSubCommands() || cmd.Hidden })
	shared := sharedFlags(commands)

	page := "<!-- Written by TestManualReference in cmd/fuzzy, from the commands' definitions. -->\n\n" +
		"# Command reference\n\nThis is each command's `--help`. [The command](command.md) has the rules that they share.\n\n" +
		"| Command | Job |\n|---|---|\n"
	for _, cmd := range commands {
		name := strings.TrimPrefix(cmd.CommandPath(), "fuzzy ")
		page += fmt.Sprintf("| [`%s`](#%s) | %s |\n", name, strings.ReplaceAll(name, " ", "-"), plain(cmd.Short))
	}
	page += "\n`fuzzy help` prints this help, and `fuzzy completion` a script for your shell.\n\n## Shared flags\n\n" + flagTable(shared)

	for _, cmd := range commands {
		page += fmt.Sprintf("\n## %s\n\n```text\nUsage: %s\n\n%s\n```\n\n",
			strings.TrimPrefix(cmd.CommandPath(), "fuzzy "), cmd.UseLine(), strings.TrimSpace(cmp.Or(cmd.Long, cmd.Short)))
		var own []flagRow
		var names []string
		for _, row := range flagRows(cmd) {
			if slices.Contains(shared, row) {
				names = append(names, "`--"+row.name+"`")
			} else {
				own = append(own, row)
			}
		}
		if len(own) > 0 {
			page += flagTable(own) + "\n"
		}
		if len(names) > 0 {
			page += "[Shared flags](#shared-flags): " + strings.Join(names, ", ") + ".\n\n"
		}
		page += "```sh\n" + strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n")[1:] + "\n```\n"
	}
	return page
}

type flagRow struct{ name, form, usage string }

// flagRows lists a command's flags, each with the words that its help has for it.
func flagRows(cmd *cobra.Command) []flagRow {
	var rows []flagRow
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		alone := pflag.NewFlagSet("", pflag.ContinueOnError)
		alone.AddFlag(f)
		if form, usage, ok := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  "); ok {
			rows = append(rows, flagRow{f.Name, form, strings.Join(strings.Fields(usage), " ")})
		}
	})
	return rows
}

// sharedFlags returns the flags that most commands have in the same words.
func sharedFlags(commands []*cobra.Command) []flagRow {
	var shared []flagRow
	counts := map[flagRow]int{}
	for _, cmd := range commands {
		for _, row := range flagRows(cmd) {
			if counts[row]++; counts[row] == len(commands)/2 {
				shared = append(shared, row)
			}
		}
	}
	return shared
}

func flagTable(rows []flagRow) string {
	table := "| Flag | Meaning |\n|---|---|\n"
	for _, row := range rows {
		table += "| `" + strings.ReplaceAll(row.form, "|", `\|`) + "` | " + plain(row.usage) + " |\n"
	}
	return table
}

// plain keeps Markdown from reading marks in text.
func plain(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "~", `\~`, "`", "\\`").Replace(text)
}
