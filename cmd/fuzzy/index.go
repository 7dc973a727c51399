package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/sieve"
)

type indexOptions struct {
	lookupFlags
	kind     string
	prepared []int
	dna      dnaFlags
}

// An indexKind is a value of --for, with the flags that apply to it.
type indexKind struct {
	name  string
	save  func(j *job, path string) error
	flags []string
}

func (o *indexOptions) kinds() []indexKind {
	return []indexKind{
		{"words", o.saveWords, []string{"distance", "metric", "score", "ignore-case", "fold-accents", "prefix", "column", "index"}},
		{"spell", saveDictionary, nil},
		{"dna", o.dna.save, []string{"protein"}},
		{"hashes", saveHashes, nil},
	}
}

func (o *indexOptions) kindNames() (names []string) {
	for _, kind := range o.kinds() {
		names = append(names, kind.name)
	}
	return names
}

func newIndexCommand() *cobra.Command {
	var o indexOptions
	cmd := &cobra.Command{
		Use:   "index INPUT -o FILE",
		Short: "Save an index that opens at once",
		Long: `Save an index that opens at once.

The commands that search INPUT take the saved file in its place, and print the
same. The options given here are saved too: they need not be repeated, and may
not be contradicted.`,
		Example: `  fuzzy index words.txt -o words.idx
  fuzzy search words.idx recieve -d 2
  fuzzy index customers.csv --column name -i -o customers.idx
  fuzzy index --for dna 16S.fasta.gz -o 16S.idx`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringVar(&o.kind, "for", "words", "index INPUT as `KIND`: "+oneOf(o.kindNames()))
	cmd.Flags().IntSliceVarP(&o.prepared, "distance", "d", []int{1, 2}, "prepare for searches within each of these `LIMITS`; others work too, more slowly at first")
	o.addMethod(cmd)
	o.dna.addProtein(cmd)
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(o.kindNames(), cobra.ShellCompDirectiveNoFileComp))
	return withFormats(cmd, o.run)
}

func (o *indexOptions) run(j *job, args []string) error {
	at := slices.Index(o.kindNames(), o.kind)
	switch {
	case at < 0:
		return fmt.Errorf("--for is %q; use %s", o.kind, oneOf(o.kindNames()))
	case !j.given("output") || j.outputPath == "" && isTerminal(os.Stdout):
		return errors.New("name the file to save, with -o FILE")
	}
	kind := o.kinds()[at]
	for _, other := range o.kinds() {
		for _, flag := range other.flags {
			if j.given(flag) && !slices.Contains(kind.flags, flag) {
				return fmt.Errorf("--%s does not apply to an index for %s", flag, kind.name)
			}
		}
	}
	return kind.save(j, args[0])
}

func (o *indexOptions) saveWords(j *job, path string) error {
	for _, edits := range o.prepared {
		if edits < 0 || edits > sieve.MaxEdits {
			return fmt.Errorf("-d is %d; an index is prepared for 0 to %d edits", edits, sieve.MaxEdits)
		}
	}
	l, err := o.lookup(j, path, "column")
	if err != nil {
		return err
	}
	list, err := l.entries()
	if err != nil {
		return err
	}
	if len(list.Entries) > 1 && strings.HasPrefix(list.Entries[0], ">") && !j.given("for") {
		j.note("%s starts as FASTA does, but its lines are saved as words; for sequences, say --for dna", path)
	}
	options := l.options
	if options.Prepare = o.prepared; !j.given("metric") && !j.given("score") && !o.prefix {
		options.Metric = nil // so that a search may choose any
	}
	index, err := fuzzy.Build(j.ctx, list.Entries, options)
	if err != nil {
		return err
	}
	j.stat("entries", index.Len())
	j.stat("index bytes", index.Bytes())
	return index.Save(j.out, fuzzy.Source{Lines: list.Lines, Column: o.column})
}
