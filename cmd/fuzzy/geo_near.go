package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/geo"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

type geoNearOptions struct {
	pointFlags
	queries, metric, index string
	limits                 search.Limits
}

func newGeoNearCommand() *cobra.Command {
	var o geoNearOptions
	cmd := &cobra.Command{
		Use:   "near POINTS",
		Short: "Find the nearest points, or all within a distance",
		Long: `Find the nearest points, or all within a distance.

Each row is a query's row, a point's row and their distance: by query, then by
distance, then by row. Without --queries, each point is compared with all other
rows. With neither -n nor -d, it finds the nearest one.

Angular distances are in radians. Haversine takes latitude and longitude in
degrees, and gives kilometres. Every index but sampling gives the same rows.`,
		Example: `  fuzzy geo near scan.ply -n 10
  fuzzy geo near shops.csv --queries homes.csv --metric haversine -d 2
  fuzzy geo near embeddings.npy --queries asked.npy --metric angular -n 5`,
		Args: cobra.ExactArgs(1),
	}
	f := cmd.Flags()
	f.StringVar(&o.queries, "queries", "", "search from the points in `FILE`")
	f.IntVarP(&o.limits.Count, "count", "n", 0, "give at most `N` points for a query")
	f.Float64VarP(&o.limits.Distance, "distance", "d", 0, "give the points at most `D` away")
	f.StringVar(&o.metric, "metric", "euclidean", "measure by `NAME`: euclidean, manhattan, chebyshev, angular or haversine")
	f.StringVar(&o.index, "index", "auto", "search with the index `NAME`: auto, "+oneOf(geo.IndexNames()))
	o.add(cmd)
	return withJob(cmd, o.run)
}

func (o *geoNearOptions) settle(j *job) (options geo.Options, err error) {
	options = geo.Options{Index: strings.ToLower(o.index), Threads: j.threads}
	switch {
	case j.given("count") && o.limits.Count < 1:
		return options, errors.New("-n must be at least 1")
	case !(o.limits.Distance >= 0):
		return options, errors.New("-d must be a number that is not negative")
	case options.Index != "auto" && !slices.Contains(geo.IndexNames(), options.Index):
		return options, fmt.Errorf("--index is %q; use auto, %s", o.index, oneOf(geo.IndexNames()))
	case !j.given("distance"):
		o.limits = search.Nearest(max(1, o.limits.Count))
	}
	options.Metric, err = metrics.ParseVectorMetric(o.metric)
	o.Places = options.Metric == metrics.Haversine
	return options, err
}

func (o *geoNearOptions) run(j *job, args []string) error {
	options, err := o.settle(j)
	if err != nil {
		return err
	}
	points, queries, err := o.readBoth(j, args[0], o.queries)
	if err != nil {
		return err
	}
	if points.isSingle() && queries.isSingle() {
		return findNear[float32](j, points, queries, o.limits, options)
	}
	return findNear[float64](j, points, queries, o.limits, options)
}

func findNear[F euclid.Float](j *job, pointsFile, queriesFile pointFile, l search.Limits, options geo.Options) (err error) {
	points, queries := pointsOf[F](pointsFile), pointsOf[F](queriesFile)
	if options.Metric == metrics.Haversine { // the reader has seen to the rest
		if err := pointsFile.blame(geo.Validate(points, options.Metric)); err != nil {
			return err
		}
		if err := queriesFile.blame(geo.Validate(queries, options.Metric)); err != nil {
			return err
		}
	}
	options.Chosen = func(index string) { j.stat("index", index) }
	j.columns("query", "point", "distance")
	out := nearPrinter{j: j, bar: j.progress("queries", queries.Len())}
	if pointsFile.Points == queriesFile.Points {
		err = geo.NearEachOther(j.ctx, points, l, options, out.add)
	} else {
		err = geo.Near(j.ctx, points, queries, l, options, out.add)
	}
	if err != nil {
		return err
	}
	j.stat("points", points.Len())
	j.stat("queries", queries.Len())
	j.stat("matches", out.matches)
	return out.flush()
}

// A nearPrinter gathers rows, so that all threads can format them: that costs
// more than finding them does.
type nearPrinter struct {
	j       *job
	bar     *progress
	pairs   []search.Pair
	matches int
}

func (p *nearPrinter) add(query int, found []search.Neighbor) error {
	p.bar.add(1)
	p.matches += len(found)
	for _, n := range found {
		p.pairs = append(p.pairs, search.Pair{A: query, B: n.ID, Distance: n.Distance})
	}
	if len(p.pairs) < 1<<16 {
		return nil
	}
	return p.flush()
}

func (p *nearPrinter) flush() error {
	const together = 512
	pairs := p.pairs
	p.pairs = pairs[:0]
	return parallel.Ordered(p.j.ctx, (len(pairs)+together-1)/together, p.j.threads, func(run *parallel.Run, b *rows.Buffer) error {
		b.Reset(p.j.layout)
		for _, pair := range pairs[run.Start*together : min(run.End*together, len(pairs))] {
			b.Int(pair.A + 1)
			b.Int(pair.B + 1)
			b.Float(pair.Distance)
			b.End()
		}
		return nil
	}, p.j.writeRows)
}
