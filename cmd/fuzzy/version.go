package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/kernels"
)

// release is set by the linker in a release archive.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the processor instructions in use",
		Example: "  fuzzy version\n  FUZZY_CPU=portable fuzzy version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "fuzzy %s %s/%s %s\n", version(), runtime.GOOS, runtime.GOARCH, kernels.Active())
			return err
		},
	}
}
