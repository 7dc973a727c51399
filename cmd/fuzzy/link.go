package main

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/report"
)

type linkOptions struct {
	recordFlags
	many, merged bool
	reportPath   string
}

func newLinkCommand() *cobra.Command {
	var o linkOptions
	cmd := &cobra.Command{
		Use:   "link A B",
		Short: "Pair the rows of two tables that stand for one thing",
		Long: `Pair the rows of two tables that stand for one thing.

It needs no labels. A row is linked at most once, and not at all if it has no
partner. Columns pair by name; wherever one is named, NAME=OTHER gives its names
in A and in B.

Prints the id in A, the id in B and their score, in the order of A.`,
		Example: `  fuzzy link customers.csv accounts.csv --id id
  fuzzy link orders.csv customers.csv --columns Customer=Name,City --many --merged -o joined.csv`,
		Args: cobra.ExactArgs(2),
	}
	o.add(cmd)
	cmd.Flags().BoolVar(&o.many, "many", false, "let several rows of A share a row of B")
	cmd.Flags().BoolVar(&o.merged, "merged", false, "print every row of A, then its partner's columns and the score")
	cmd.Flags().StringVar(&o.reportPath, "report", "", "show the links and their differences in a web page, `FILE.html`")
	return withJob(cmd, o.run)
}

func (o *linkOptions) run(j *job, paths []string) (err error) {
	var page *bufio.Writer
	if o.reportPath != "" {
		if page, err = j.create(o.reportPath); err != nil {
			return err
		}
	}
	c, err := o.compare(j, paths...)
	if err != nil {
		return err
	}
	links, err := dedup.Link(j.ctx, c.rows(0), c.rows(1), dedup.LinkOptions{
		Fields: c.fields, Many: o.many, Threads: j.threads, Progress: progressOf(j, "rows"),
	})
	if err != nil {
		return err
	}
	c.explain(j, links.Threshold, links.Columns)
	j.stat("links", len(links.Pairs))
	if page != nil {
		if err := linkReport(c, links).Write(page); err != nil {
			return err
		}
	}
	if o.merged {
		return printMerged(j, c.tables[0], c.tables[1], links.Pairs)
	}
	j.columns("a", "b", "score")
	b := j.newRows()
	for _, p := range links.Pairs {
		c.tables[0].id(p.A).addTo(b)
		c.tables[1].id(p.B).addTo(b)
		b.Fixed(p.Score, 4)
		b.End()
	}
	return j.writeRows(b)
}

func printMerged(j *job, first, second *recordTable, pairs []dedup.Pair) error {
	j.columns(distinctNames(slices.Concat(first.Header, second.Header, []string{"score"}))...)
	b := j.newRows()
	for row, cells := range first.rows {
		for _, cell := range cells {
			b.Text(cell)
		}
		if len(pairs) > 0 && pairs[0].A == row {
			for _, cell := range second.rows[pairs[0].B] {
				b.Text(cell)
			}
			b.Fixed(pairs[0].Score, 4)
			pairs = pairs[1:]
		} else {
			for range second.Width + 1 {
				b.Null()
			}
		}
		b.End()
		if err := j.writeRows(b); err != nil {
			return err
		}
	}
	return nil
}

func linkReport(c *lineUp, links *dedup.Links) *report.Page {
	a, b := c.tables[0], c.tables[1]
	page := &report.Page{
		Kind: report.Rows, Title: fmt.Sprintf("Links from %s to %s", a.path, b.path), ScoreName: "score", Columns: c.fields.Header,
		Summary: fmt.Sprintf("%d of %d rows are linked. The limit is a score of %v.", len(links.Pairs), len(a.rows), links.Threshold),
	}
	for _, p := range links.Pairs {
		page.Groups = append(page.Groups, []report.Member{
			{ID: a.id(p.A).String(), Cells: c.shown(0, p.A)},
			{ID: b.id(p.B).String(), Cells: c.shown(1, p.B), Score: fmt.Sprintf("%.4f", p.Score)},
		})
	}
	return page
}
