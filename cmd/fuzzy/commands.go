package main

import "github.com/spf13/cobra"

// commands returns the top-level commands in the order that help lists them.
func commands() []*cobra.Command {
	return []*cobra.Command{
		// Strings.
		newDistanceCommand(),
		newSearchCommand(),
		newJoinCommand(),

		// Spelling.
		newSpellCommand(),
		newCheckCommand(),
		newIspellCommand(),

		// Near-duplicates.
		newDedupCommand(),
		newLinkCommand(),

		// DNA.
		newDNACommand(),

		// Geometry.
		newGeoCommand(),

		// Indexes.
		newCompareCommand(),
		newIndexCommand(),

		// The program itself.
		newVersionCommand(),
		newManCommand(),
	}
}
