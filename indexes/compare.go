package indexes

import (
	"context"
	"math"
	"time"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
)

// A Candidate is an index, named as the command's --index flag names it. Pass
// it to [search.Build] as the method.
type Candidate[T any] struct {
	Name string
	search.Method[T]
}

// Candidates returns the indexes that need nothing but a measure: the scan, and
// each metric index with its default settings.
func Candidates[T any](measure search.Measure[T]) []Candidate[T] {
	all := []Candidate[T]{{"scan", search.Scan(measure)}}
	for _, s := range structures() {
		all = append(all, Candidate[T]{s.name, search.Using(measure, s.structure)})
	}
	return all
}

// A Trial is what one index cost on some items and queries.
type Trial struct {
	Build       time.Duration // on the threads of the options
	Bytes       int           // see [search.Index.Bytes]
	Query       time.Duration // the mean, on one thread
	Evaluations float64       // the mean evaluations a query, pivots included
	Matches     int64         // the total
	// Digest is a hash of the answers. All exact indexes give the same.
	Digest uint64
}

// Try builds an index of items and times it on the queries. Trying each of
// [Candidates] compares them on a user's own data, as "fuzzy compare" does.
func Try[T any](ctx context.Context, items, queries []T, method search.Method[T], limits search.Limits, options search.Options) (Trial, error) {
	began := time.Now()
	index, err := search.Build(ctx, items, method, options)
	if err != nil {
		return Trial{}, err
	}
	built := time.Since(began)
	trial, err := timeQueries(ctx, index, queries, limits)
	trial.Build = built
	return trial, err
}

func timeQueries[T any](ctx context.Context, index *search.Index[T], queries []T, limits search.Limits) (trial Trial, err error) {
	var found []search.Neighbor
	searcher, began := index.NewSearcher(), time.Now()
	for _, query := range queries {
		if found, err = searcher.Search(found[:0], query, limits); err != nil {
			return Trial{}, err
		}
		if err := ctx.Err(); err != nil {
			return Trial{}, err
		}
		trial.Digest = pivots.Scramble(trial.Digest)
		for _, n := range found {
			trial.Digest = pivots.Scramble(trial.Digest^math.Float64bits(n.Distance+0)) + uint64(n.ID)
		}
	}
	count := max(len(queries), 1)
	trial.Query = time.Since(began) / time.Duration(count)
	searcher.Close()
	stats := index.Stats()
	trial.Bytes, trial.Evaluations, trial.Matches = index.Bytes(), float64(stats.Evaluations)/float64(count), stats.Matches
	return trial, nil
}

// Opaque returns measure as an index would see a user's own function: with no
// lanes, no early exit and no word that its distances are whole.
func Opaque[T any](measure search.Measure[T]) search.Measure[T] { return opaque[T]{measure} }

type opaque[T any] struct{ hidden search.Measure[T] }

func (o opaque[T]) Traits() search.Traits          { return search.Traits{Metric: o.hidden.Traits().Metric} }
func (o opaque[T]) Pack(items []T) search.Store[T] { return opaqueStore[T]{o.hidden.Pack(items)} }

func (o opaque[T]) Bound() (search.Measure[T], func(float64) float64) {
	if bounded, ok := o.hidden.(search.Bounded[T]); ok {
		if metric, radius := bounded.Bound(); metric != nil {
			return Opaque(metric), radius
		}
	}
	return nil, nil
}

type opaqueStore[T any] struct{ search.Store[T] }

func (s opaqueStore[T]) NewProbe() search.Probe[T] { return &opaqueProbe[T]{s.Store.NewProbe()} }

type opaqueProbe[T any] struct{ search.Probe[T] }

func (p *opaqueProbe[T]) Distance(slot int32, _ float64) float64 {
	return p.Probe.Distance(slot, math.Inf(1))
}

func (p *opaqueProbe[T]) Verify(spans []search.Span, c *search.Collector) {
	search.VerifyEach(p, spans, c)
}
