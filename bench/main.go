// Bench runs fuzzy beside its peers, checks that their answers agree, and prints
// the times, ratios and targets as Markdown.
//
//	go run .                  every suite
//	go run . words dna/align  one suite, and the cases of another that match
//	go run . -list            the suites and their cases
//	go run . -publish words   also keep the figures in results.json, and rewrite the docs from it
//
// It installs what the chosen suites need, from Debian's packages and from
// conda-forge, so it wants apt-get and micromamba. The exit status is 1 if
// answers differed or a case failed; a missed target is only reported.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/bench/publish"
)

func main() {
	var o harness.Options
	flag.StringVar(&o.Data, "data", "", "`folder` of data sets that no registry has; cases that need one are skipped without it")
	flag.StringVar(&o.Baseline, "baseline", "", "C++ source `file` of a word search that takes LIST QUERIES D")
	flag.StringVar(&o.Fuzzy, "fuzzy", "", "time this `program` instead of building the command")
	flag.StringVar(&o.Cache, "cache", "", "`folder` for peers and generated inputs (default: in the user's cache)")
	flag.StringVar(&o.JSON, "json", "", "keep each case's figures in this `file`, in place of its earlier ones")
	publishing := flag.Bool("publish", false, "keep the figures in "+publish.ResultsFile+", and rewrite the docs from it")
	rewriting := flag.Bool("rewrite", false, "rewrite the docs from "+publish.ResultsFile+", but run nothing")
	flag.IntVar(&o.Runs, "runs", 0, "time everything this many `times`, whatever the cases ask")
	flag.BoolVar(&o.Prepare, "prepare", false, "install and build, but run nothing")
	flag.BoolVar(&o.List, "list", false, "list the suites and their cases")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run . [flags] [SUITE[/REGEXP]...]")
		flag.PrintDefaults()
	}
	// Flags may also follow the names.
	var patterns []string
	for flag.Parse(); flag.NArg() > 0; _ = flag.CommandLine.Parse(flag.Args()[1:]) {
		patterns = append(patterns, flag.Arg(0))
	}
	if *publishing {
		o.JSON = filepath.Join(harness.Root(), publish.ResultsFile)
	}
	var err error
	if !*rewriting {
		err = harness.Run(os.Stdout, suites(), patterns, o)
	}
	if *publishing || *rewriting {
		err = errors.Join(err, publish.Rewrite(harness.Root()))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
