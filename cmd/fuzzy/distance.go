package main

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/metrics"
)

type distanceOptions struct {
	metricFlags
	pairs                string
	align, prefix, infix bool

	comparison comparison
	mode       metrics.AlignMode
	unequal    atomic.Int64 // pairs that have no Hamming distance
}

func newDistanceCommand() *cobra.Command {
	var o distanceOptions
	cmd := &cobra.Command{
		Use:   "distance {A B | --pairs FILE}",
		Short: "Measure how far apart two strings are",
		Long: `Print the distance or the score between A and B, or for each row of a file
with two tab-separated columns.

--align adds two columns: a CIGAR with A as the query (= same, X changed,
I only in A, D only in B), and the edits, as [-only in A-]{+only in B+}. With
--prefix or --infix, the part of B that matched follows them.`,
		Example: `  fuzzy distance kitten sitting
  fuzzy distance --align --metric osa recieve receive
  fuzzy distance --score token-sort -i "Smith John" "john smith"
  fuzzy distance --pairs names.tsv`,
	}
	flags := cmd.Flags()
	flags.StringVar(&o.pairs, "pairs", "", "measure each row of `FILE`, which has two columns and no header")
	flags.BoolVar(&o.align, "align", false, "show the edits")
	o.add(cmd)
	flags.BoolVar(&o.prefix, "prefix", false, "measure to the closest prefix of B")
	flags.BoolVar(&o.infix, "infix", false, "measure to the closest part of B")
	return withJob(cmd, o.run)
}

func (o *distanceOptions) validate(j *job, args []string) (err error) {
	if o.comparison, err = o.check(j); err != nil {
		return err
	}
	switch {
	case j.given("pairs") && len(args) > 0:
		return errors.New("give two strings or --pairs, not both")
	case !j.given("pairs") && len(args) != 2:
		return fmt.Errorf("distance takes two strings or --pairs FILE, but got %d; quote a string that holds spaces", len(args))
	case o.comparison.scored && (o.align || o.prefix || o.infix):
		return errors.New("--align, --prefix and --infix count edits, so they need --metric, not --score")
	case o.prefix && o.infix:
		return errors.New("give --prefix or --infix, not both")
	case o.comparison.edit == metrics.LCS && (o.prefix || o.infix):
		return errors.New("--metric lcs compares whole strings; use indel with --prefix or --infix")
	case o.prefix:
		o.mode = metrics.AlignPrefix
	case o.infix:
		o.mode = metrics.AlignInfix
	}
	return nil
}

func (o *distanceOptions) columns() []string {
	names := []string{o.comparison.column()}
	if o.align {
		names = append(names, "cigar", "edits")
	}
	if o.align && o.mode != metrics.AlignGlobal {
		names = append(names, "match")
	}
	return names
}

func (o *distanceOptions) run(j *job, args []string) error {
	if err := o.validate(j, args); err != nil {
		return err
	}
	if j.given("pairs") {
		return o.runPairs(j)
	}
	args, err := textArguments(args)
	if err != nil {
		return err
	}
	a, b := args[0], args[1]
	if c := o.comparison; c.edit == metrics.Hamming && c.edit.Align(c.fold.Apply(a), c.fold.Apply(b), o.mode).Distance == metrics.Infinite {
		return errors.New("strings of different lengths have no Hamming distance")
	}
	j.columns(o.columns()...)
	row := j.newRows()
	o.measure(row, a, b)
	return j.writeRows(row)
}

func (o *distanceOptions) runPairs(j *job) error {
	const batchPairs, batchBytes = 1 << 14, 1 << 24
	in, err := j.open(o.pairs)
	if err != nil {
		return err
	}
	table, err := in.Table(corpora.TableOptions{NoHeader: true})
	if err != nil {
		return err
	}
	j.columns(o.columns()...)
	j.progress("pairs", 0)
	var batch [][2]string
	size := 0
	flush := func() error {
		defer func() { batch, size = batch[:0], 0 }()
		return j.parallelRows(len(batch), func(run *parallel.Run, b *rows.Buffer) error {
			for i := range run.All {
				o.measure(b, batch[i][0], batch[i][1])
			}
			return nil
		})
	}
	for table.Next() {
		pair, err := pairOf(table)
		if err != nil {
			return in.Errorf(table.Line(), "%w", err)
		}
		batch, size = append(batch, pair), size+len(table.Raw())
		if len(batch) == batchPairs || size > batchBytes || !table.Ready() {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(table.Err(), flush()); err != nil {
		return err
	}
	if n := o.unequal.Load(); n > 0 {
		j.note("pairs left empty, as different lengths have no Hamming distance: %d", n)
	}
	j.stat("pairs", table.Row())
	return nil
}

func pairOf(table *corpora.Table) (pair [2]string, err error) {
	cells := table.Cells()
	if len(cells) > 2 {
		return pair, fmt.Errorf("the table has %d columns, but a pair is two", len(cells))
	}
	// An empty second string still has a separator before it, outside any quotes.
	separator := string(table.Separator)
	if copy(pair[:], cells); pair[1] == "" && (table.Separator == '\n' || strings.Count(table.Raw(), separator) == strings.Count(pair[0], separator)) {
		return pair, errors.New("a pair is two strings with a tab between them")
	}
	return pair, nil
}

// measure adds the row for one pair.
func (o *distanceOptions) measure(row *rows.Buffer, a, b string) {
	defer row.End()
	c := &o.comparison
	a, b = c.fold.Apply(a), c.fold.Apply(b)
	var found metrics.Alignment
	switch {
	case c.scored:
		c.write(row, -c.score.Similarity(a, b))
		return
	case o.align || o.mode != metrics.AlignGlobal:
		found = c.edit.Align(a, b, o.mode)
	default:
		found.Distance = c.edit.Distance(a, b)
	}
	if found.Distance == metrics.Infinite {
		o.unequal.Add(1)
		row.Null()
		return
	}
	row.Int(found.Distance)
	if o.align {
		row.Text(found.CIGAR())
		row.Text(markEdits(a, b, found.Steps))
	}
	if o.align && o.mode != metrics.AlignGlobal {
		row.Text(b[found.Start:found.End])
	}
}

// markEdits writes each stretch of edits as wdiff and git do.
func markEdits(a, b string, steps []metrics.Step) string {
	var text strings.Builder
	mark := func(open, s, end string) {
		if s != "" {
			text.WriteString(open)
			text.WriteString(s)
			text.WriteString(end)
		}
	}
	for i := 0; i < len(steps); i++ {
		first := steps[i]
		if first.Op == metrics.Keep {
			text.WriteString(a[first.AStart:first.AEnd])
			continue
		}
		for i+1 < len(steps) && steps[i+1].Op != metrics.Keep {
			i++
		}
		mark("[-", a[first.AStart:steps[i].AEnd], "-]")
		mark("{+", b[first.BStart:steps[i].BEnd], "+}")
	}
	return text.String()
}
