package main

import (
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type joinOptions struct {
	lookupFlags
	columnB string
	shard   shard
}

func newJoinCommand() *cobra.Command {
	var o joinOptions
	cmd := &cobra.Command{
		Use:   "join A [B] -d D",
		Short: "Find all close pairs within one list, or between two",
		Long: `Find all close pairs within one list, or between two.

Each row is a line in A, a line in B, their distance and the two entries, in the
order of the lines. With one list, each pair is given once, the earlier line first.
B is held in memory and A is not, so name the longer list first. --shard divides A.`,
		Example: `  fuzzy join names.txt -d 1
  fuzzy join orders.csv customers.csv --column name --score jaro-winkler --min-score 0.9`,
		Args: cobra.RangeArgs(1, 2),
	}
	o.add(cmd)
	cmd.Flags().StringVar(&o.columnB, "column-b", "", "take B's entries from the column `NAME`, if it is not that of A")
	o.shard.add(cmd)
	return withJob(cmd, o.run)
}

func (o *joinOptions) run(j *job, args []string) error {
	self, columnFlag := len(args) == 1, "column"
	columnA := o.column // as typed, before a saved B sets it
	if o.columnB != "" && !self {
		columnFlag = "column-b"
	}
	l, err := o.lookup(j, args[len(args)-1], columnFlag)
	switch {
	case err != nil:
		return err
	case !l.limited:
		return errors.New("say how close a pair must be, with -d or with --score and --min-score")
	case self && o.columnB != "":
		return errors.New("--column-b needs a second list; to join two columns of one table, name it twice")
	}
	batches, first, total, err := o.queries(j, l, args, columnA)
	if err != nil {
		return err
	}
	o.shard.start(j)
	j.columns("line_a", "line_b", l.column(), "entry_a", "entry_b")
	j.progress("entries", total)
	for a, err := range batches {
		if err == nil {
			err = l.answer(a.Entries, lookupPlan{laterOnly: self, first: first, byLine: true, print: func(b *rows.Buffer, i int, matches []listMatch) {
				for _, m := range matches {
					b.Int(a.Lines[i])
					b.Int(m.line)
					l.write(b, m.distance)
					b.Text(a.Entries[i])
					b.Text(m.entry)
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

// queries returns the shard's part of A. If A is the list that is searched, it
// also says where in it they start and how many they are.
func (o *joinOptions) queries(j *job, l *lookup, args []string, column string) (batches iter.Seq2[*corpora.List, error], first, total int, err error) {
	if len(args) > 1 {
		batches, err = o.shard.batches(j, nil, args[0], column)
		return batches, 0, 0, err
	}
	list, err := l.entries()
	if err != nil {
		return nil, 0, 0, err
	}
	from, to := o.shard.span(len(list.Entries))
	whole := func(yield func(*corpora.List, error) bool) { yield(list, nil) }
	return entriesBetween(whole, from, to), from, to - from, nil
}
