package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/report"
)

type dedupRecordsOptions struct {
	dedupFlags
	records recordFlags
	against string
}

func newDedupRecordsCommand() *cobra.Command {
	var o dedupRecordsOptions
	cmd := &cobra.Command{
		Use:   "records TABLE",
		Short: "Find the rows of a table that stand for one thing",
		Long: `Find the rows of a table that stand for one thing.

It needs no labels: what each column is worth, and the threshold, are learned
from the table. Rows that contradict each other stay apart: two people of one
household, two sizes of one product, two orders of one customer.

Prints each duplicate's id, the id of the row kept for it, and their score.`,
		Example: `  fuzzy dedup records customers.csv --id id --report duplicates.html
  fuzzy dedup records customers.csv --columns name,address --exact country
  fuzzy dedup records customers.csv --unique -o clean.csv`,
		Args: cobra.ExactArgs(1),
	}
	o.records.add(cmd)
	cmd.Flags().StringVar(&o.against, "against", "", "compare only with the rows of `TABLE`, which are never dropped")
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *dedupRecordsOptions) run(j *job, paths []string) error {
	if err := o.start(j); err != nil {
		return err
	}
	if o.unique {
		if err := checkOwnFormat(j, corpora.TableRows); err != nil {
			return err
		}
	}
	if o.against != "" {
		if err := checkReference(paths[0], o.against); err != nil {
			return err
		}
		paths = append(paths, o.against)
	}
	c, err := o.records.compare(j, paths...)
	if err != nil {
		return err
	}
	table, rows, first := c.tables[0], c.rows(0), 0
	if o.against != "" {
		if first = len(c.tables[1].rows); first == 0 {
			return errEmptyReference(o.against, "rows")
		}
		if len(rows) == 0 {
			first = 0
		}
		rows = slices.Concat(c.rows(1)[:first], rows)
	}
	shared := dedup.Options{Reference: first, Threads: j.threads, Progress: progressOf(j, "rows")}
	finder, err := dedup.Records(j.ctx, rows, dedup.RecordOptions{Options: shared, Fields: c.fields})
	if err != nil {
		return err
	}
	c.explain(j, finder.Threshold(), finder.Columns())
	locate := func(item int) (side, row int) {
		if item < first {
			return 1, item
		}
		return 0, item - first
	}
	return o.finish(j, finder, &dedupItems{
		noun: "rows", count: len(rows), reference: first, scoreName: "score", decimals: 4, ownScore: 1,
		id: func(item int) itemID {
			side, row := locate(item)
			return c.tables[side].id(row)
		},
		header: table.Header,
		cells:  func(item int) []string { return table.rows[item-first] },
		writeKept: func(dropped []bool) error {
			return o.writeRaw(j, paths[0], table.RawHeader, table.raws, dropped[first:])
		},
		page: report.Page{Kind: report.Rows, Title: "Near-duplicates in " + table.path, Columns: c.fields.Header},
		show: showCells(func(item int) []string { return c.shown(locate(item)) }),
	})
}
