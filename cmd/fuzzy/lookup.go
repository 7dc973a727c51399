package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// lookupFlags are what search and join share: how to compare, and by which index.
type lookupFlags struct {
	metricFlags
	column, index string
	prefix        bool
}

func (f *lookupFlags) add(cmd *cobra.Command) {
	f.addLimits(cmd)
	f.metricFlags.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.prefix, "prefix", false, "measure to each entry's closest prefix")
	flags.StringVar(&f.column, "column", "", "take the entries from the column `NAME` of a table")
	flags.StringVar(&f.index, "index", "auto", "search by the index `NAME`: "+oneOf(fuzzy.EngineNames()))
	_ = cmd.RegisterFlagCompletionFunc("index", cobra.FixedCompletions(fuzzy.EngineNames(), cobra.ShellCompDirectiveNoFileComp))
}

// A lookup answers batches of queries from a list.
type lookup struct {
	comparison
	job     *job
	options fuzzy.Options
	list    *corpora.List
	// index is built for the first batch, whose size says what is worth preparing.
	index   *fuzzy.Index
	built   time.Time
	scratch []lookupScratch // for each thread
}

type lookupScratch struct {
	found   []search.Neighbor
	matches []listMatch
	query   rows.Field
	_       [64]byte // keeps threads off each other's cache lines
}

// A listMatch is an entry of the list that is close to a query.
type listMatch struct {
	entry    string
	line     int
	distance float64
}

// lookup checks the flags.
func (f *lookupFlags) lookup(j *job) (*lookup, error) {
	c, err := f.check(j)
	if err != nil {
		return nil, err
	}
	options := fuzzy.Options{Metric: c.measure(), Fold: c.fold, Engine: f.index, Threads: j.threads}
	if f.prefix {
		if c.scored {
			return nil, errors.New("--prefix counts edits, so it cannot go with --score; try --score partial")
		}
		options.Metric = metrics.Prefix{Edit: c.edit}
	}
	if _, err := options.Method(); err != nil {
		return nil, fmt.Errorf("--index: %w", err)
	}
	return &lookup{comparison: c, job: j, options: options, scratch: make([]lookupScratch, j.threads)}, nil
}

func (l *lookup) read(path, column string) (err error) {
	l.list, err = l.job.list(path, column)
	return err
}

func (l *lookup) build(queries int) (err error) {
	began := time.Now()
	l.options.Queries, l.options.Limits = queries, l.limits
	l.index, err = fuzzy.Build(l.job.ctx, l.list.Entries, l.options)
	l.built = time.Now()
	l.job.stat("entries", len(l.list.Entries))
	l.job.stat("build", l.built.Sub(began).Round(time.Microsecond))
	return err
}

// A lookupPlan says what to do with each query of a batch, by its position.
type lookupPlan struct {
	laterOnly bool // the queries are the list, and each pair is wanted once
	byLine    bool // rather than by distance
	print     func(b *rows.Buffer, query int, escaped rows.Field, matches []listMatch)
}

// answer prints the matches of a batch of queries, on all threads.
func (l *lookup) answer(queries []string, plan lookupPlan) error {
	if l.index == nil {
		if err := l.build(len(queries)); err != nil {
			return err
		}
	}
	return l.job.parallelRows(len(queries), func(run *parallel.Run, b *rows.Buffer) (err error) {
		searcher, s, limits := l.index.NewSearcher(), &l.scratch[run.Worker], l.limits
		defer searcher.Close()
		for i := range run.All {
			if plan.laterOnly {
				limits.FirstID = i + 1
			}
			if s.found, err = searcher.Search(s.found[:0], queries[i], limits); err != nil {
				return err
			}
			if len(s.found) == 0 {
				continue
			}
			if plan.byLine {
				search.SortByID(s.found)
			}
			// Fetched in a loop of their own, the entries' cache misses overlap.
			s.matches = s.matches[:0]
			for _, n := range s.found {
				s.matches = append(s.matches, listMatch{l.list.Entries[n.ID], l.list.Lines[n.ID], n.Distance})
			}
			s.query = b.Escape(s.query, queries[i])
			plan.print(b, i, s.query, s.matches)
		}
		return nil
	})
}

// report adds the searches' figures to --stats.
func (l *lookup) report() {
	if l.index == nil || !l.job.wantStats {
		return
	}
	l.job.stat("search", time.Since(l.built).Round(time.Microsecond))
	stats := l.index.Stats()
	l.job.stat("index bytes", l.index.Bytes())
	l.job.stat("queries", stats.Queries)
	l.job.stat("distances", stats.Evaluations)
	l.job.stat("matches", stats.Matches)
}
