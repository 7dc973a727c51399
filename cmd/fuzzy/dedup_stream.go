package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/internal/distributed"
)

// The command is hidden, since only the Spark driver of its own release speaks to it.
func newDedupStreamCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stream STEP",
		Short: "Do one task of a deduplication on Spark",
		Long:  "Do one task of a deduplication on Spark. deploy/spark/dedup.py runs this, and pipes\na part of the data through it. The steps are " + oneOf(distributed.Steps()) + ".",
		Example: `  # An empty task, which succeeds if this binary speaks the driver's protocol.
  printf '{"Protocol":1,"Files":[{}],"Splits":1,"Parts":1,"PartBytes":1}\n\0\0\0\0' | fuzzy dedup stream count`,
		Hidden:    true,
		Args:      cobra.ExactArgs(1),
		ValidArgs: distributed.Steps(),
		RunE: func(cmd *cobra.Command, args []string) error {
			collectOften()
			return distributed.Run(cmd.Context(), args[0], os.Stdin, os.Stdout)
		},
	}
}
