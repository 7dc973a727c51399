package indexes

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy/aesa"
	"github.com/fuzzy/fuzzy/bktree"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

// A Workload says what searches to expect. The zero value is many searches for
// the nearest item.
type Workload struct {
	// Limits are those of a typical search; nil means search.Nearest(1).
	Limits *search.Limits
	// Queries is about how many there will be, so that a build must repay its
	// time; 0 means enough for any.
	Queries int
	// Threads is as in [search.Options].
	Threads int
}

const (
	// rehearsals is how many of the items stand in for queries.
	rehearsals = 12
	// costly is the time of an evaluation beside which a table's is nothing.
	costly = 2 * time.Microsecond
)

// Choose picks the index for a user's own measure and items. It times the scan,
// and then the metric index that suits the measure on a sample of the items:
// LAESA if distances are costly, a BK-tree if they are small whole numbers, and
// otherwise an MVP-tree. The scan wins where the triangle inequality rules out
// too little, and serves any measure that is no metric.
//
// Choosing takes a dozen scans and a fraction of a build. It goes partly by the
// clock, so a close call may fall either way; the answers are the same.
func Choose[T any](ctx context.Context, items []T, measure search.Measure[T], w Workload) (Candidate[T], error) {
	scan := Candidate[T]{"scan", search.Scan(measure)}
	const fewItems, fewQueries = 128, 4 * rehearsals
	metric, _ := search.MetricOf(measure)
	if metric == nil || len(items) < fewItems || w.Queries > 0 && w.Queries < fewQueries {
		return scan, ctx.Err()
	}
	r, err := rehearse(ctx, items, scan, w)
	if err != nil {
		return scan, err
	}
	sample := search.Reorder(items, r.sample)
	name, structure := suiting(search.NewSpace(ctx, metric, sample, 1), len(items), w.Queries)
	rival := Candidate[T]{name, search.Using(measure, structure)}

	began := time.Now()
	index, err := search.Build(ctx, sample, rival, search.Options{Threads: w.Threads})
	if err != nil {
		return scan, err
	}
	growth := float64(len(items)) / float64(len(sample))
	// Searches share the threads as well as a build does.
	build := time.Since(began).Seconds() * growth * float64(parallel.Threads(w.Threads))
	fixed, full, err := r.split(ctx, index)
	if err != nil {
		return scan, err
	}
	each := fixed.seconds + max(full.seconds-fixed.seconds, 0)*growth
	if name == "laesa" {
		// Evaluations are all of the cost, and other programs cannot disturb
		// their count. Those of pivots never exit early.
		const pivotCost = 3
		each = (pivotCost*fixed.evaluations + (full.evaluations-fixed.evaluations)*growth) * r.scan.seconds / max(r.scan.evaluations, 1)
	}
	if w.Queries > 0 {
		each += build / float64(w.Queries)
	}
	// A close call goes to the scan, which takes no memory and no time to build.
	if each > 0.75*r.scan.seconds {
		return scan, nil
	}
	return rival, nil
}

// suiting returns the metric index for so many items like those of a sample.
func suiting(sample *search.Space, items, queries int) (name string, structure search.Structure) {
	const tableRows = 1 << 17
	var survey pivots.Survey
	took := fastest(func() { survey = pivots.TakeSurvey(sample, pivots.NewRand(0)) })
	if took > time.Duration(survey.Pairs)*costly && items <= tableRows && !sample.Traits.Lanes {
		// A build costs in proportion to the pivots, and a search about inversely.
		count := 32
		if queries > 0 {
			count = min(max(int(math.Sqrt(float64(queries))), 16), 64)
		}
		return "laesa", aesa.LAESA{Pivots: count}
	}
	// The sample's tree must prune as that of all the items will.
	options := search.TreeOptions{GlobalPivots: survey.GlobalPivots(items)}
	if survey.Bytes {
		return "bk", bktree.BK{TreeOptions: options}
	}
	return "mvp", vptree.MVP{TreeOptions: options}
}

// A rehearsal is some queries, and what they came to in a scan of all items.
type rehearsal[T any] struct {
	queries []T
	radii   []float64 // the distance within which each found its answer
	scan    queryCost
	sample  []int32 // some of the other items
}

func rehearse[T any](ctx context.Context, items []T, scan search.Method[T], w Workload) (*rehearsal[T], error) {
	index, err := search.Build(ctx, items, scan, search.Options{})
	if err != nil {
		return nil, err
	}
	limits := search.Nearest(1)
	if w.Limits != nil {
		limits = search.Limits{Distance: w.Limits.Distance, Count: w.Limits.Count}
	}
	drawn := pivots.Sample(pivots.NewRand(0), len(items), rehearsals+min(max(len(items)/16, 256), 8192))
	r := &rehearsal[T]{queries: search.Reorder(items, drawn[:rehearsals]), sample: drawn[rehearsals:]}
	r.radii = slices.Repeat([]float64{limits.Distance}, rehearsals)
	var found []search.Neighbor
	r.scan, err = measureQueries(ctx, index, func(i int) (err error) {
		limits.Filter = func(id int) bool { return id != int(drawn[i]) }
		if found, err = index.Search(found[:0], r.queries[i], limits); len(found) > 0 && len(found) == limits.Count {
			r.radii[i] = found[len(found)-1].Distance
		}
		return err
	})
	return r, err
}

// split returns what the queries cost in an index, in full and for a search that
// can match nothing. That part is spent on pivots, and hardly grows with the items.
func (r *rehearsal[T]) split(ctx context.Context, index *search.Index[T]) (fixed, full queryCost, err error) {
	var found []search.Neighbor
	within := func(radii []float64) (queryCost, error) {
		return measureQueries(ctx, index, func(i int) (err error) {
			found, err = index.Search(found[:0], r.queries[i], search.Within(radii[i]))
			return err
		})
	}
	if fixed, err = within(slices.Repeat([]float64{math.Inf(-1)}, rehearsals)); err == nil {
		full, err = within(r.radii)
	}
	return fixed, full, err
}

// A queryCost is the mean of a rehearsal's queries.
type queryCost struct{ seconds, evaluations float64 }

func measureQueries[T any](ctx context.Context, index *search.Index[T], ask func(query int) error) (_ queryCost, err error) {
	before := index.Stats()
	took := fastest(func() {
		for i := 0; i < rehearsals && err == nil; i++ {
			err = cmp.Or(ask(i), ctx.Err())
		}
	})
	after := index.Stats()
	return queryCost{took.Seconds() / rehearsals, float64(after.Evaluations-before.Evaluations) / float64(after.Queries-before.Queries)}, err
}

// fastest returns the least time of a few calls, or of one that is too long for
// a brief disturbance to matter.
func fastest(call func()) time.Duration {
	const rounds, longEnough = 3, 50 * time.Millisecond
	least := time.Duration(math.MaxInt64)
	for round := 0; round == 0 || round < rounds && least < longEnough; round++ {
		began := time.Now()
		call()
		least = min(least, time.Since(began))
	}
	return least
}
