package pca

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fuzzy/fuzzy/euclid"
	"github.com/fuzzy/fuzzy/euclid/internal/sketch"
	"github.com/fuzzy/fuzzy/search"
)

// FitLocal groups the points into at most so many clusters, by k-means, and
// returns the first dims principal components of each. The result is the same
// on every run.
func FitLocal[F euclid.Float](ctx context.Context, points euclid.Points[F], clusters, dims int, options search.Options) ([]*Model, error) {
	if err := cmp.Or(points.Validate(), validateFit(points, dims)); err != nil {
		return nil, err
	}
	if clusters < 1 {
		return nil, fmt.Errorf("cannot make %d clusters; ask for at least 1", clusters)
	}
	c := calculator{ctx, options.Threads}
	var models []*Model
	for _, members := range kMeans(c, points, clusters, sketch.ScaleFor(points)) {
		m, err := fitModel(c, pick(points, members), dims)
		if err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	return models, ctx.Err()
}

// ReduceLocal returns, for each point, which of the models from [FitLocal] has
// the nearest mean, and its coordinates in that model.
func ReduceLocal[F euclid.Float](ctx context.Context, models []*Model, points euclid.Points[F], options search.Options) (cluster []int, reduced euclid.Points[float64], err error) {
	if len(models) == 0 {
		return nil, matrix{}, errors.New("there are no models")
	}
	means := matrix{Dims: len(models[0].Mean)}
	for _, m := range models {
		if err := validateReduce(m, points); err != nil {
			return nil, matrix{}, err
		}
		means.Coords = append(means.Coords, m.Mean...)
	}
	c, frame := calculator{ctx, options.Threads}, sketch.NewFrame(means, sketch.ScaleFor(means))
	cluster, reduced = make([]int, points.Len()), newMatrix(points.Len(), models[0].Components.Len())
	for i, members := range assign(c, &frame, points, placed(&frame, means)) {
		coords, err := reduce(c, models[i], pick(points, members))
		if err != nil {
			return nil, matrix{}, err
		}
		for at, position := range members {
			cluster[position] = i
			copy(reduced.At(int(position)), coords.At(at))
		}
	}
	return cluster, reduced, nil
}

// pick returns the points at some positions, which rise.
func pick[F euclid.Float](points euclid.Points[F], positions []int32) euclid.Points[F] {
	if len(positions) == points.Len() {
		return points
	}
	some := euclid.Points[F]{Dims: points.Dims, Coords: make([]F, 0, len(positions)*points.Dims)}
	for _, position := range positions {
		some.Coords = append(some.Coords, points.At(int(position))...)
	}
	return some
}

// kMeans returns the positions of the points in each cluster that has any. The
// centres are found on a sample, by Lloyd's method from a k-means++ start.
func kMeans[F euclid.Float](c calculator, all euclid.Points[F], clusters int, scale float64) [][]int32 {
	if clusters == 1 {
		return [][]int32{sketch.Counting(all.Len())}
	}
	const steps = 8
	sample := all.Sample(max(2048, 64*min(clusters, all.Len())))
	frame := sketch.NewFrame(sample, scale)
	points := placed(&frame, sample)
	centres := seeds(points, clusters)
	for range steps {
		for i, members := range assign(c, &frame, sample, centres) {
			if len(members) > 0 {
				clear(centres.At(i))
			}
			for _, member := range members {
				floats.AddScaled(centres.At(i), 1/float64(len(members)), points.At(int(member)))
			}
		}
	}
	return slices.DeleteFunc(assign(c, &frame, all, centres), func(members []int32) bool { return len(members) == 0 })
}

// seeds picks each centre with odds as its squared distance from the earlier ones.
func seeds(points matrix, count int) matrix {
	random := rand.New(rand.NewPCG(3, 3))
	centres, odds := matrix{Dims: points.Dims}, slices.Repeat([]float64{math.Inf(1)}, points.Len())
	for next := 0; centres.Len() < count && odds[next] > 0; {
		centres.Coords = append(centres.Coords, points.At(next)...)
		for i := range odds {
			distance := floats.Distance(points.At(i), points.At(next), 2)
			odds[i] = min(odds[i], distance*distance)
		}
		left := random.Float64() * floats.Sum(odds)
		for next = 0; next < len(odds)-1 && left >= odds[next]; next++ {
			left -= odds[next]
		}
	}
	return centres
}

// assign returns the positions of the points that are nearest to each centre.
func assign[F euclid.Float](c calculator, frame *sketch.Frame, points euclid.Points[F], centres matrix) [][]int32 {
	halves := make([]float64, centres.Len())
	for i := range halves {
		halves[i] = floats.Dot(centres.At(i), centres.At(i)) / 2
	}
	members, products := make([][]int32, centres.Len()), project(c, frame, points, centres)
	for position := range points.Len() {
		closeness := products.At(position)
		floats.Sub(closeness, halves)
		nearest := floats.MaxIdx(closeness)
		members[nearest] = append(members[nearest], int32(position))
	}
	return members
}
