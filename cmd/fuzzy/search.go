package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/internal/rows"
)

type searchOptions struct {
	lookupFlags
	count                int
	queries, queryColumn string
	shard                shard
}

const defaultSearchCount = 5

func newSearchCommand() *cobra.Command {
	var o searchOptions
	cmd := &cobra.Command{
		Use:   "search LIST [QUERY...]",
		Short: "Find the entries of a list that are close to each query",
		Long: `Find the entries of a list that are close to each query.

LIST has one entry a line. Queries come from the arguments, else from --queries,
else from standard input. Each row is a query, an entry, their distance and the
entry's line: in the order of the queries, then by distance, then by line.

-d alone gives every entry within D edits. With no limit, the 5 nearest are given.`,
		Example: `  fuzzy search words.txt recieve -d 2
  fuzzy search words.txt --queries typos.txt -n 1 --metric osa -o best.csv
  fuzzy search customers.csv --column name 'smith, jon' -i --score token-sort`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().IntVarP(&o.count, "count", "n", 0, "give at most `N` entries for each query")
	o.add(cmd)
	cmd.Flags().StringVar(&o.queries, "queries", "", "read the queries from `FILE`, one a line")
	cmd.Flags().StringVar(&o.queryColumn, "query-column", "", "take the queries from the column `NAME` of a table")
	o.shard.add(cmd)
	return withJob(cmd, o.run)
}

func (o *searchOptions) run(j *job, args []string) error {
	switch {
	case j.given("count") && o.count < 1:
		return fmt.Errorf("-n is %d; it must be at least 1", o.count)
	case len(args) > 1 && (j.given("queries") || j.given("query-column")):
		return errors.New("give the queries as arguments or in a file, not both")
	}
	l, err := o.lookup(j, args[0], "column")
	if err != nil {
		return err
	}
	if l.limits.Count = o.count; !l.limited && o.count == 0 {
		l.limits.Count = defaultSearchCount
	}
	batches, err := o.shard.batches(j, typedQueries(j, args[1:]), cmp.Or(o.queries, "-"), o.queryColumn)
	if err != nil {
		return err
	}
	o.shard.start(j)
	j.columns("query", "entry", l.column(), "line")
	j.progress("queries", 0)
	for batch, err := range batches {
		if err == nil {
			err = l.answer(batch.Entries, lookupPlan{print: func(b *rows.Buffer, i int, matches []listMatch) {
				for _, m := range matches {
					b.Text(batch.Entries[i])
					b.Text(m.entry)
					l.write(b, m.distance)
					b.Int(m.line)
					b.End()
				}
			}})
		}
		if err != nil {
			return err
		}
	}
	l.report()
	return nil
}

// typedQueries returns the queries among the arguments, of which a lone "-"
// stands for standard input. A lone name of a file was likely meant for --queries.
func typedQueries(j *job, args []string) []string {
	if len(args) != 1 {
		return args
	}
	if args[0] == "-" {
		return nil
	}
	if info, err := os.Stat(args[0]); err == nil && info.Mode().IsRegular() {
		j.note("searching for the text %q; to read the queries in that file, use --queries", args[0])
	}
	return args
}
