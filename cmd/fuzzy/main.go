// Fuzzy finds what is almost the same: words, documents, records, DNA and
// points. Run "fuzzy help" for its commands.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

// errFound ends a run that completed and found something wrong, such as
// misspellings. Outputs are kept, nothing is printed, and the status is 1.
var errFound = errors.New("found problems")

// errClosedPipe ends a run whose output nobody reads any more.
var errClosedPipe = errors.New("the output pipe was closed")

func main() {
	signal.Ignore(syscall.SIGPIPE) // a failed write lets the job clean up
	root := newRootCommand()
	root.SetArgs(withIspellAlias(os.Args[1:]))
	switch err := root.Execute(); {
	case errors.Is(err, errFound):
		os.Exit(1)
	case err != nil && !errors.Is(err, errClosedPipe):
		fmt.Fprintln(os.Stderr, "fuzzy:", strings.TrimSpace(err.Error()))
		os.Exit(2)
	}
}

// withIspellAlias sends to the ispell command the arguments that editors give
// a bare program name.
func withIspellAlias(args []string) []string {
	if len(args) == 0 || !strings.HasPrefix(args[0], "-") {
		return args
	}
	for _, arg := range args {
		if arg == "-a" || arg == "-l" || arg == "-v" || arg == "-vv" {
			return append([]string{"ispell"}, args...)
		}
	}
	return args
}
