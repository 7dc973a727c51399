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
	"github.com/fuzzy/fuzzy/kernels/prefetch"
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
	f.addMethod(cmd)
}

// addMethod gives cmd the flags that shape an index.
func (f *lookupFlags) addMethod(cmd *cobra.Command) {
	f.metricFlags.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.prefix, "prefix", false, "measure to each entry's closest prefix")
	flags.StringVar(&f.column, "column", "", "take the entries from the column `NAME` of a table")
	flags.StringVar(&f.index, "index", "auto", "search by the index `NAME`: "+oneOf(fuzzy.IndexNames()))
	_ = cmd.RegisterFlagCompletionFunc("index", cobra.FixedCompletions(fuzzy.IndexNames(), cobra.ShellCompDirectiveNoFileComp))
}

// A lookup answers batches of queries from a list.
type lookup struct {
	comparison
	job     *job
	options fuzzy.Options
	// The entries are in one of these.
	list  *corpora.List
	saved *fuzzy.Saved
	// index is built for the first batch, whose size says what is worth preparing.
	index   *search.Index[string]
	built   time.Time
	scratch []lookupScratch // for each thread
	// ballast is never touched, so it takes no memory. It puts off the collector,
	// which would otherwise trace the whole list again each time the heap doubled.
	ballast []byte
}

// A lookupScratch holds the answers to a few queries, until they are printed.
type lookupScratch struct {
	found   []search.Neighbor
	ends    []int // of each query's answer in found
	matches []listMatch
	_       [64]byte // keeps threads off each other's cache lines
}

// A listMatch is an entry of the list that is close to a query.
type listMatch struct {
	entry    string
	line     int
	distance float64
}

// lookup opens the list at path and checks the flags, of which a saved index
// sets those that it was built with.
func (f *lookupFlags) lookup(j *job, path, columnFlag string) (*lookup, error) {
	in, file, err := j.source(path, "words")
	if err == nil && file != nil {
		err = j.inherit(file, map[string]string{"column": columnFlag})
	}
	if err != nil {
		return nil, err
	}
	c, err := f.check(j)
	if err != nil {
		return nil, err
	}
	options := fuzzy.Options{Metric: c.measure(), Fold: c.fold, Index: f.index, Threads: j.threads}
	if f.prefix {
		if c.scored {
			return nil, errors.New("--prefix counts edits, so it cannot go with --score; try --score partial")
		}
		options.Metric = metrics.Prefix{Edit: c.edit}
	}
	if _, err := options.Method(); err != nil {
		return nil, fmt.Errorf("--index: %w", err)
	}
	l := &lookup{comparison: c, job: j, options: options, scratch: make([]lookupScratch, j.threads)}
	if file != nil {
		return l, l.load(file)
	}
	l.ballast = make([]byte, 32<<20)
	l.list, err = in.List(j.cmd.Flag(columnFlag).Value.String())
	return l, err
}

// load uses a saved index as it is or, for a metric or an engine that it left
// open and does not have, only its entries.
func (l *lookup) load(file *search.File) (err error) {
	if l.saved, err = fuzzy.Load(file, l.options); errors.Is(err, search.ErrMismatch) {
		l.list, err = savedList(file, "")
	} else if err == nil {
		l.index, l.built = l.saved.Index, time.Now()
		l.job.stat("entries", l.index.Len())
	}
	return err
}

// entries returns the whole list, in which an entry's position is its id.
func (l *lookup) entries() (_ *corpora.List, err error) {
	if l.list == nil {
		l.list, err = entriesOf(l.saved)
	}
	if err == nil && l.saved != nil && l.saved.Len() < l.saved.NextID() {
		l.saved, l.index = nil, nil // its ids have gaps
	}
	return l.list, err
}

// fetch appends the entries that a search found. In a loop of their own, their
// cache misses overlap.
func (l *lookup) fetch(matches []listMatch, found []search.Neighbor) ([]listMatch, error) {
	if l.saved == nil {
		entries, lines := l.list.Entries, l.list.Lines
		gapless := len(lines) > 0 && lines[len(lines)-1] == len(lines)
		for _, n := range found {
			line := n.ID + 1
			if !gapless {
				line = lines[n.ID]
			}
			matches = append(matches, listMatch{entries[n.ID], line, n.Distance})
		}
		return matches, nil
	}
	for _, n := range found {
		entry, line, err := l.saved.Entry(n.ID)
		if err != nil {
			return nil, err
		}
		matches = append(matches, listMatch{entry, line, n.Distance})
	}
	return matches, nil
}

func (l *lookup) build(queries int) error {
	began := time.Now()
	l.options.Queries, l.options.Limits = queries, l.limits
	index, err := fuzzy.Build(l.job.ctx, l.list.Entries, l.options)
	if err != nil {
		return err
	}
	l.index, l.built = index.Index, time.Now()
	l.job.stat("entries", len(l.list.Entries))
	l.job.stat("build", l.built.Sub(began).Round(time.Microsecond))
	return nil
}

// A lookupPlan says what to do with each query of a batch, by its position.
type lookupPlan struct {
	laterOnly bool // the queries are in the list, and each pair is wanted once
	first     int  // with laterOnly, the id of the first query
	byLine    bool // rather than by distance
	print     func(b *rows.Buffer, query int, matches []listMatch)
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
			if (i-run.Start)%search.Lookahead == 0 {
				searcher.Expect(queries[i:run.End], limits)
			}
			if plan.laterOnly {
				limits.FirstID = plan.first + i + 1
			}
			start := len(s.found)
			if s.found, err = searcher.Search(s.found, queries[i], limits); err != nil {
				return err
			}
			if s.ends = append(s.ends, len(s.found)); plan.byLine {
				search.SortByID(s.found[start:])
			}
			if len(s.found) >= printTogether || i == run.End-1 {
				if err := l.print(b, s, i+1-len(s.ends), plan); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// printTogether is how many matches are worth fetching from the list at once,
// so that their cache misses overlap.
const printTogether = 32

// print prints and empties s, which starts with the answer to query first.
func (l *lookup) print(b *rows.Buffer, s *lookupScratch, first int, plan lookupPlan) error {
	matches, err := l.fetch(s.matches[:0], s.found)
	if err != nil {
		return err
	}
	for i := range matches {
		prefetch.String(matches[i].entry)
	}
	start := 0
	for i, end := range s.ends {
		if start < end {
			plan.print(b, first+i, matches[start:end])
		}
		start = end
	}
	s.found, s.ends, s.matches = s.found[:0], s.ends[:0], matches
	return nil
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
