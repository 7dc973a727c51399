package pivots

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/search"
)

// NewRand returns the random numbers of a seed.
func NewRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x9e3779b97f4a7c15)) }

// Sample returns count different numbers below n, or all of them, in random order.
func Sample(random *rand.Rand, n, count int) []int32 {
	// One from each of count equal stretches needs no memory of the others.
	sample := make([]int32, min(n, count))
	for i := range sample {
		start, end := i*n/len(sample), (i+1)*n/len(sample)
		sample[i] = int32(start + random.IntN(end-start))
	}
	random.Shuffle(len(sample), func(i, j int) { sample[i], sample[j] = sample[j], sample[i] })
	return sample
}

// A Survey describes the finite distances between random pairs of items.
type Survey struct {
	Pairs          int // how many were measured
	Mean, Variance float64
	Bytes          bool // bytes hold nearly all of them exactly
}

// TakeSurvey measures a few hundred pairs.
func TakeSurvey(space *search.Space, random *rand.Rand) Survey {
	const sources, each = 48, 15
	sample := Sample(random, space.Len(), sources*(each+1))
	subset, row := space.Subset(sample, 0), make([]float32, each)
	var count, sum, squares, large float64
	pairs := 0
	for from := 0; from < len(sample); from += each + 1 {
		span := search.Span{Start: int32(from + 1), End: int32(min(from+1+each, len(sample)))}
		subset.Part(int32(from), span, row)
		pairs += span.Len()
		for _, cell := range row[:span.Len()] {
			if distance := float64(cell); distance < search.Far {
				count, sum, squares = count+1, sum+distance, squares+distance*distance
				if distance > math.MaxUint8 {
					large++
				}
			}
		}
	}
	count = max(count, 1)
	mean := sum / count
	return Survey{pairs, mean, max(squares/count-mean*mean, 0), !space.Fractional() && large <= count/32}
}

// Dimension returns the intrinsic dimension of Chávez, Navarro, Baeza-Yates and
// Marroquín: the more alike all distances are, the less a pivot tells.
func (s Survey) Dimension() float64 {
	if s.Mean == 0 {
		return 0
	}
	return s.Mean * s.Mean / (2 * s.Variance)
}

// GlobalPivots returns how many repay in a tree of so many items, or -1 if none
// do: in few dimensions, the pivots on the way to a leaf tell all there is.
func (s Survey) GlobalPivots(items int) int {
	if count := int(min(6*(s.Dimension()-4), 32, float64(items/64))); count > 0 {
		return count
	}
	return -1
}

// FarthestFirst picks count items, or all if there are fewer: item 0, and then
// always the one farthest from its nearest pick.
func FarthestFirst(space *search.Space, count int) []int32 {
	picks := make([]int32, min(count, space.Len()))
	nearest := slices.Repeat([]float32{math.MaxFloat32}, space.Len())
	for i := 1; i < len(picks); i++ {
		for item, distance := range space.Row(picks[i-1]) {
			nearest[item] = min(nearest[item], distance)
		}
		nearest[picks[i-1]] = -1
		picks[i] = int32(Farthest(nearest))
	}
	return picks
}

// Farthest returns the first position of the greatest distance in row.
func Farthest(row []float32) int {
	best := 0
	for i, distance := range row {
		if distance > row[best] {
			best = i
		}
	}
	return best
}

// Separated picks count items that lie far apart, among a few times as many.
func Separated(space *search.Space, random *rand.Rand, count, candidates int) []int32 {
	sample := Sample(random, space.Len(), candidates)
	return search.Reorder(sample, FarthestFirst(space.Subset(sample, count), count))
}

// Vantage picks an item whose distances to the others vary widely, so that its
// rings are thinly filled. It spends about as much as one row costs.
func Vantage(space *search.Space, random *rand.Rand) int32 { return audition(space, random, spreadOf) }

// Central picks an item whose farthest fellow is near, at the same cost.
func Central(space *search.Space, random *rand.Rand) int32 {
	return audition(space, random, func(row []float32) float64 { return -float64(slices.Max(row)) })
}

// audition returns the candidate whose distances to a sample have the most merit.
func audition(space *search.Space, random *rand.Rand, merit func(row []float32) float64) int32 {
	side := min(int(math.Sqrt(float64(space.Len()))), 128)
	sample := Sample(random, space.Len(), 2*side)
	candidates := len(sample) / 2
	subset, row := space.Subset(sample, candidates), make([]float32, len(sample)-candidates)
	best, most := 0, math.Inf(-1)
	for candidate := range candidates {
		subset.Part(int32(candidate), search.Span{Start: int32(candidates), End: int32(len(sample))}, row)
		if m := merit(row); m > most {
			best, most = candidate, m
		}
	}
	return sample[best]
}

// spreadOf returns the sum of the deviations from the mean.
func spreadOf(row []float32) (spread float64) {
	var sum float64
	for _, distance := range row {
		sum += float64(distance)
	}
	mean := sum / float64(len(row))
	for _, distance := range row {
		spread += math.Abs(float64(distance) - mean)
	}
	return spread
}
