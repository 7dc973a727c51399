package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/search"
)

type compareOptions struct {
	metricFlags
	pointFlags
	kind, queries, column, field string
	shingle                      int
	indexes                      []string
	opaque, lines                bool
	limits                       search.Limits
}

// A compareKind is a value of --for.
type compareKind struct {
	name  string
	flags []string // those that not every kind takes
	run   func(o *compareOptions, j *job, path string) error
}

func compareKinds() []compareKind {
	return []compareKind{
		{"words", []string{"metric", "score", "min-score", "ignore-case", "fold-accents", "column"}, (*compareOptions).words},
		{"dna", nil, (*compareOptions).dna},
		{"docs", []string{"field", "lines", "shingle"}, (*compareOptions).docs},
		{"hashes", nil, (*compareOptions).hashes},
		{"points", []string{"metric", "columns"}, (*compareOptions).points},
	}
}

func compareKindNames() (names []string) {
	for _, kind := range compareKinds() {
		names = append(names, kind.name)
	}
	return names
}

func newCompareCommand() *cobra.Command {
	var o compareOptions
	cmd := &cobra.Command{
		Use:   "compare LIST --queries FILE",
		Short: "Time every index on your own data",
		Long: `Time every index on your own data.

Each row is an index, the milliseconds that it took to build, its bytes, the mean
microseconds and distance evaluations of a query on one thread, and the total of
matches. Give -d, -n or both. Estimates of the data's dimension go to standard
error: the higher they are, the less any metric index gains on the scan.

An index that cannot serve the data is left out with a note, and so is aesa on a
long list, unless --index names it.

--for dna compares whole sequences. With --for docs, -d is 1 minus the similarity.`,
		Example: `  fuzzy compare words.txt --queries typos.txt -d 2 --header
  fuzzy compare words.txt --queries typos.txt -n 1 --opaque --index scan,bk,laesa
  fuzzy compare cloud.ply --for points --queries probes.csv -n 10`,
		Args: cobra.ExactArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&o.queries, "queries", "", "read the queries from `FILE`, in the form of LIST")
	flags.Float64VarP(&o.limits.Distance, "distance", "d", 0, "find the items at most `D` away")
	flags.IntVarP(&o.limits.Count, "count", "n", 0, "find at most `N` items for each query")
	flags.StringSliceVar(&o.indexes, "index", nil, "try only the indexes with these `NAMES` (default all)")
	flags.StringVar(&o.kind, "for", "words", "take the items for `KIND`: "+oneOf(compareKindNames()))
	flags.BoolVar(&o.opaque, "opaque", false, "hide the metric's kernels from the indexes, as your own function would")
	o.metricFlags.add(cmd)
	flags.Lookup("metric").Usage += "; for points, as in geo near"
	flags.Float64Var(&o.minScore, "min-score", 0, "with --score, require a score of at least `S`, from 0 to 1")
	flags.StringVar(&o.column, "column", "", "take words from the column `NAME` of a table")
	flags.StringVar(&o.field, "field", "", "take each document's text from `FIELD` (default text)")
	flags.BoolVar(&o.lines, "lines", false, "make each line a document")
	flags.IntVar(&o.shingle, "shingle", dedup.DefaultShingle, "compare documents by runs of `N` words")
	o.pointFlags.add(cmd)
	_ = cmd.RegisterFlagCompletionFunc("for", cobra.FixedCompletions(compareKindNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("index", cobra.FixedCompletions(fuzzy.IndexNames(), cobra.ShellCompDirectiveNoFileComp))
	return withJob(cmd, o.run)
}

func (o *compareOptions) run(j *job, args []string) error {
	at := slices.Index(compareKindNames(), strings.ToLower(o.kind))
	switch {
	case at < 0:
		return fmt.Errorf("--for is %q; use %s", o.kind, oneOf(compareKindNames()))
	case o.queries == "":
		return errors.New("name the file of queries with --queries")
	case !j.given("distance") && !j.given("count") && !j.given("min-score"):
		return errors.New("say what to search for: -d for all within a distance, or -n for the nearest")
	case !(o.limits.Distance >= 0):
		return fmt.Errorf("-d is %v; it must not be negative", o.limits.Distance)
	case j.given("count") && o.limits.Count < 1:
		return fmt.Errorf("-n is %d; it must be at least 1", o.limits.Count)
	case !j.given("distance"):
		o.limits.Distance = math.Inf(1)
	}
	if err := j.atMostOne("lines", "field"); err != nil {
		return err
	}
	kind := compareKinds()[at]
	for _, other := range compareKinds() {
		for _, flag := range other.flags {
			if j.given(flag) && !slices.Contains(kind.flags, flag) {
				return fmt.Errorf("--%s goes with --for %s, not %s", flag, other.name, kind.name)
			}
		}
	}
	return kind.run(o, j, args[0])
}

// A contest is some items and queries, and the indexes that might serve them.
type contest[T any] struct {
	items, queries []T
	measure        search.Measure[T]
	// specialists names the indexes that know the measure's insides. specialist
	// returns one of them or, for "auto", the one that the command would use.
	specialists []string
	specialist  func(name string) (search.Method[T], error)
	// matrixItems is the most items on which aesa is tried unasked.
	matrixItems int
}

// entrants returns the indexes to try.
func (c *contest[T]) entrants(o *compareOptions, j *job) ([]string, error) {
	all := slices.Concat([]string{"scan"}, c.specialists, indexes.StructureNames())
	var names []string
	for _, typed := range o.indexes {
		switch name := strings.ToLower(strings.TrimSpace(typed)); {
		case name != "auto" && !slices.Contains(all, name):
			return nil, fmt.Errorf("--index has %q; use auto, %s", typed, oneOf(all))
		case o.opaque && slices.Contains(c.specialists, name):
			return nil, fmt.Errorf("the index %s works from the metric's insides, which --opaque hides", name)
		default:
			names = append(names, name)
		}
	}
	if names != nil {
		return names, nil
	}
	var unfit []string
	if _, err := search.MetricOf(c.measure); err != nil {
		j.note("the metric indexes are left out: %v", err)
		unfit = indexes.StructureNames()
	} else if len(c.items) > c.matrixItems {
		j.note("aesa is left out, as it measures every pair of the %d items; --index aesa tries it", len(c.items))
		unfit = []string{"aesa"}
	}
	if o.opaque {
		unfit = append(unfit, c.specialists...)
	}
	return slices.DeleteFunc(all, func(name string) bool { return slices.Contains(unfit, name) }), nil
}

func (c *contest[T]) try(o *compareOptions, j *job, name string) (_ indexes.Trial, err error) {
	measure := c.measure
	if o.opaque {
		measure = indexes.Opaque(measure)
	}
	var method search.Method[T]
	switch structure, isStructure := indexes.Structure(name); {
	case isStructure:
		method = search.Using(measure, structure)
	case name == "scan":
		method = search.Scan(measure)
	case o.opaque:
		var choice indexes.Candidate[T]
		choice, err = indexes.Choose(j.ctx, c.items, measure, indexes.Workload{Limits: &o.limits, Threads: j.threads})
		method = choice
		j.note("auto is %s", choice.Name)
	default:
		method, err = c.specialist(name)
	}
	if err != nil {
		return indexes.Trial{}, err
	}
	runtime.GC() // or this index pays for the last one's garbage
	return indexes.Try(j.ctx, c.items, c.queries, method, o.limits, search.Options{Threads: j.threads})
}

func (c *contest[T]) run(o *compareOptions, j *job) error {
	if len(c.queries) == 0 {
		return fmt.Errorf("%s has no queries to time", o.queries)
	}
	names, err := c.entrants(o, j)
	if err != nil {
		return err
	}
	j.stat("items", len(c.items))
	j.stat("queries", len(c.queries))
	j.columns("index", "build_ms", "bytes", "query_us", "distances", "matches")
	bar, b := j.progress("indexes", len(names)), j.newRows()
	var first indexes.Trial
	for i, name := range names {
		trial, err := c.try(o, j, name)
		if bar.add(1); err != nil {
			if i == 0 || len(o.indexes) > 0 {
				return fmt.Errorf("%s: %w", name, err)
			}
			j.note("%s is left out: %v", name, err)
			continue
		}
		if i == 0 {
			first = trial
		} else if trial.Digest != first.Digest {
			j.note("the answers of %s differ from those of %s", name, names[0])
		}
		b.Text(name)
		b.Fixed(trial.Build.Seconds()*1e3, 2)
		b.Int(trial.Bytes)
		b.Fixed(trial.Query.Seconds()*1e6, 2)
		b.Fixed(trial.Evaluations, 1)
		b.Int(int(trial.Matches))
		b.End()
		bar.aside(func() { err = errors.Join(j.writeRows(b), j.out.Flush()) })
		if err != nil {
			return err
		}
	}
	return c.describe(j)
}

func (c *contest[T]) describe(j *job) error {
	d, err := indexes.EstimateDimensions(j.ctx, c.items, c.measure, search.Options{Threads: j.threads})
	if errors.Is(err, search.ErrNotMetric) {
		return nil
	}
	if err == nil {
		j.note("expansion constant: %.1f\ndoubling constant: %d\nintrinsic dimension: %.1f", d.Expansion, d.Doubling, d.Intrinsic)
	}
	return err
}
