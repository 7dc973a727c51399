// No rule of size and dimension picks an index well: a k-d tree is ten times the
// fastest on tight clusters in 128 dimensions, and the slowest on even points in
// 24. What a build costs can be told in advance, but not what a query will, so
// the rivals are timed on a sample. Where that leaves doubt, and the job is long
// enough to hide a build, they are timed on all the points.

package geo

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/internal/space"
	"github.com/fuzzy/fuzzy/kernels"
	"github.com/fuzzy/fuzzy/kernels/vector"
	"github.com/fuzzy/fuzzy/search"
)

// Choose returns the name of the index that the options ask for. For "auto" that
// is the exact one that should be fastest on these points, building included. It
// goes partly by the clock, so a close call may fall either way; the answers are
// the same.
func Choose[F euclid.Float](ctx context.Context, points euclid.Points[F], o Options) (string, error) {
	if err := Validate(points, o.Metric); err != nil {
		return "", err
	}
	name, _, err := choose(ctx, points, points, o.amongPoints(points.Len()))
	return name, err
}

// amongPoints fills in the workload, for n points that stand in for queries and
// so find themselves too.
func (o Options) amongPoints(n int) Options {
	l := withSelf(*cmp.Or(o.Limits, new(search.Nearest(1))), n)
	o.Limits, o.Queries = &l, cmp.Or(max(0, o.Queries), max(n, 1<<14))
	return o
}

// choose also returns the index, if it had to build it.
func choose[F euclid.Float](ctx context.Context, points, queries euclid.Points[F], o Options) (string, *search.Index[[]F], error) {
	if o.Index != "" && o.Index != "auto" {
		return o.Index, nil, nil
	}
	metric, built := space.Metric(o.Metric), map[string]*search.Index[[]F]{}
	r := race{
		points: points.Len(), dims: metric.EmbeddedDims(points.Dims), queries: float64(o.Queries), count: min(o.Limits.Count, points.Len()),
		double: metric.OnSphere() || !vector.IsSingle[F](), squares: metric.Norm() == vector.Squares,
		portable: kernels.Active() < kernels.AVX2,
	}
	var sample euclid.Points[F]
	r.try = func(name string, size int, patience float64) (trial, error) {
		some, threads := points, o.Threads
		if size < points.Len() {
			if sample.Len() != size {
				sample = points.Sample(size)
			}
			some, threads = sample, 1
		}
		index, err := build(ctx, some, name, Options{Metric: o.Metric, Threads: threads})
		if err != nil {
			return trial{}, err
		}
		if size == points.Len() {
			built[name] = index
		}
		// So many of the sample lie about as far away as those asked for.
		count := math.Ceil(float64(min(o.Limits.Count, points.Len())) * float64(size) / float64(points.Len()))
		asked := min(24, 4+o.Queries/16)
		if name == "partial" {
			// What its neighbours cost does not grow with the points, and it needs a group.
			count, asked = min(count, 2), max(asked, 12)
		}
		l := search.Limits{Distance: o.Limits.Distance, Count: int(count), Epsilon: o.Limits.Epsilon}
		each, err := timeQuery(ctx, index, queries.Sample(asked).Rows(), l, name == "partial", patience)
		return trial{each, float64(index.Stats().Evaluations) / float64(index.Stats().Queries) / float64(size)}, err
	}
	name, err := r.run()
	return name, built[name], err
}

// timeQuery returns the nanoseconds of one, from the faster half of the queries.
// Unless they go together, a half ends once it has taken patience.
func timeQuery[F euclid.Float](ctx context.Context, index *search.Index[[]F], queries [][]F, l search.Limits, together bool, patience float64) (float64, error) {
	var found []search.Neighbor
	each := math.Inf(1)
	for half := range slices.Chunk(queries, (len(queries)+1)/2) {
		var err error
		began, done := time.Now(), 0
		if together {
			done, err = len(half), index.Batch(ctx, half, l, func(int, []search.Neighbor) error { return nil })
		}
		for ; err == nil && done < len(half) && (done < 2 || float64(time.Since(began)) < patience); done++ {
			found, err = index.Search(found[:0], half[done], l)
		}
		if err != nil {
			return 0, err
		}
		each = min(each, float64(time.Since(began))/float64(done))
	}
	return each, ctx.Err()
}

// A race picks an index. Its costs are in nanoseconds of one thread.
type race struct {
	points, dims, count int
	queries             float64
	double, squares     bool // the coordinates are measured in float64; by their squares
	portable            bool // the processor has no vector kernels

	// try builds an index on so many of the points, and times a query.
	try func(name string, size int, patience float64) (trial, error)
}

// A trial is what a query took, and the share of the points that it measured.
type trial struct{ each, measured float64 }

// A bid is what an index should cost from here on.
type bid struct {
	name                     string
	build, likely, hopefully float64
	blind                    bool // it was not timed on a sample
}

// inDoubt reports whether a trial on all the points would tell more.
func (b bid) inDoubt() bool { return b.build > 0 && b.name != "partial" }

// buildCost is about what building on n points takes. It need only be right to
// within a factor of two.
func (r *race) buildCost(name string, n int) float64 {
	size, dims, words, slowness := float64(n), float64(r.dims), float64(r.dims), 1.0
	if r.double {
		words *= 2
	}
	if r.portable {
		slowness = 4
	}
	each := 12 + 1.5*dims + 0.4*words
	switch name {
	case "kd":
		each = 10 + words*min(2+words/64, 8) + math.Log2(1+size/vector.LeafSize)*(2+0.35*words)
	case "vp":
		each = 1500 + 13*dims
	case "pca":
		kept, fitted := min(dims, 128), min(size, 2048)
		fitting := dims*min(dims, fitted)*(0.015*max(dims, fitted)+0.25*kept) + kept*kept*(2*kept+dims)
		each = 170 + words + kept*(2+0.025*dims) + fitting/size
	}
	return slowness * size * each
}

// rivals returns the indexes that may beat the partial-sum scan.
func (r *race) rivals() []string {
	switch {
	case r.dims < 16:
		return []string{"kd"}
	case r.squares:
		return []string{"kd", "pca"}
	}
	return []string{"kd", "vp"}
}

const (
	worthwhile = 0.65 // the most of a job that a rival may take to build
	caution    = 1.25 // a sample lies in the cache, which flatters a tree
)

func (r *race) run() (string, error) {
	const instant = 200_000 // less than timing anything takes
	// Under any metric, a batch of partial sums costs at most about this.
	scanning := r.queries * float64(r.points) * (0.5 + 0.06*float64(r.dims))
	if r.portable {
		scanning *= 8
	}
	repays := slices.ContainsFunc(r.rivals(), func(name string) bool {
		return r.buildCost(name, r.points) < worthwhile*(r.buildCost("partial", r.points)+scanning)
	})
	switch {
	case r.points < 16 || r.queries <= 3:
		return "scan", nil
	case r.dims <= 2 || r.dims <= 4 && repays:
		return "kd", nil
	case r.points < 256 || scanning < instant || !repays:
		return "partial", nil
	}
	bids, err := r.rehearse()
	if err != nil {
		return "", err
	}
	return r.settle(bids)
}

// settle replaces bids by trials on all the points, for as long as that may pay.
func (r *race) settle(bids []bid) (string, error) {
	for risked := 0.0; ; {
		slices.SortStableFunc(bids, func(a, b bid) int { return cmp.Compare(a.likely, b.likely) })
		leader, next := bids[0], 0
		if !leader.inDoubt() {
			// A rival is tried if it may win by much, and trials cost little if it loses.
			next = slices.IndexFunc(bids, func(b bid) bool {
				return b.inDoubt() && b.hopefully < 0.75*leader.likely && risked+b.build < leader.likely/6
			})
			if next < 0 {
				return leader.name, nil
			}
			risked += bids[next].build
		} else if !leader.blind && 3*(leader.likely/caution-leader.build) < bids[1].likely {
			return leader.name, nil // were it thrice as slow, no other would be built
		}
		t, err := r.try(bids[next].name, r.points, leader.likely/100)
		if err != nil {
			return "", err
		}
		bids[next] = bid{name: bids[next].name, likely: r.queries * t.each}
	}
}

// rehearse returns a bid for each index that could repay its building.
func (r *race) rehearse() ([]bid, error) {
	const neighbour = 100 // the cost of one
	size := min(r.points/8, 4096+r.points/32)
	scanned := max(size/2, min(r.points, 1024))
	t, err := r.try("partial", scanned, 0)
	build := r.buildCost("partial", r.points)
	growth := float64(r.points) / float64(scanned)
	if !r.squares { // among more points the limit is less, and sums end sooner
		growth = math.Pow(growth, 0.9)
	}
	best := build + r.queries*(t.each*growth+neighbour*float64(r.count))
	bids := []bid{{name: "partial", build: build, likely: best}}
	for _, name := range r.rivals() {
		build := r.buildCost(name, r.points)
		if err != nil || build > worthwhile*best {
			continue
		}
		// Where a sample costs nearly as much, build on all once that is a fair bet.
		b := bid{name, build, 1.8 * build, build, r.buildCost(name, size) > build/3}
		if !b.blind {
			t, err = r.try(name, size, best/100)
			// A query's time grows by a power of the points, which is 1 if it skips none.
			growth, power := float64(r.points)/float64(size), 0.6+0.4*min(1, t.measured*t.measured)
			b.likely = caution * (build + r.queries*t.each*math.Pow(growth, power))
			b.hopefully = build + r.queries*t.each*math.Pow(growth, power-0.3)
		}
		bids, best = append(bids, b), min(best, b.likely/caution)
	}
	return bids, err
}
