// Package treetest runs the conformance suite on the workloads that every
// metric index must pass.
package treetest

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

// Deep returns settings that give a deep tree on few items, with no global pivots.
func Deep() search.TreeOptions { return search.TreeOptions{LeafSize: 3, GlobalPivots: -1} }

// Wide returns settings that give buckets of more than a block, and global pivots.
func Wide() search.TreeOptions { return search.TreeOptions{LeafSize: 40, GlobalPivots: 5, Seed: 1} }

// Run tests some settings of one structure. Each workload gets the first, and
// one of the others in turn. A short run takes every fourth workload.
func Run(t *testing.T, structures ...search.Structure) {
	t.Helper()
	turn := 0
	next := func() []search.Structure {
		if turn++; testing.Short() && turn%4 != 1 {
			return nil
		}
		if len(structures) == 1 || testing.Short() {
			return structures[turn%len(structures):][:1]
		}
		return []search.Structure{structures[0], structures[1+turn%(len(structures)-1)]}
	}
	conform(t, "words", next(), metrics.Levenshtein, Words(300))
	conform(t, "swaps", next(), metrics.OSA, Words(150))
	conform(t, "unequal lengths", next(), metrics.Hamming, Words(150))
	conform(t, "reads", next(), metrics.Levenshtein, mutants(120, 70, "ACGT"))
	conform(t, "vectors", next(), metrics.Vectors[float32](metrics.Euclidean), Points[float32](300, 5))
	conform(t, "shingle sets", next(), metrics.Jaccard, shingleSets(120))
	conform(t, "bit codes", next(), metrics.BitHamming, codes(200))
	conform(t, "roads", next(), roads(t, 12), numbers(120, 12*12))
	conform(t, "whole but for a few", next(), search.Func(func(a, b float64) float64 { return math.Abs(a - b) }), mostlyWhole(700))
	conform(t, "collinear", next(), search.Func(planar), diagonal(200))
	conform(t, "islands", next(), Wholes(islands), numbers(200, 3000))
	conform(t, "beyond a byte", next(), Wholes(apart), append(numbers(200, 60), 900, 300, 1000, 301, 0))
	for _, structure := range structures {
		testSameOnAnyThreads(t, structure)
		if _, err := search.Build(t.Context(), Words(9), search.Using(metrics.JaroWinkler, structure), search.Options{}); !errors.Is(err, search.ErrNotMetric) {
			t.Errorf("a score was not refused: %v", err)
		}
	}
}

// queries is how many of a workload's items, the last, are its queries.
const queries = 6

func conform[T any](t *testing.T, name string, structures []search.Structure, measure search.Measure[T], all []T) {
	t.Helper()
	items := slices.Concat(all[:len(all)-queries], all[len(all)-2:])
	for _, structure := range structures {
		t.Run(name, func(t *testing.T) {
			searchtest.Run(t, search.Using(measure, structure), measure, items, all[len(all)-queries:])
		})
	}
}

func testSameOnAnyThreads(t *testing.T, structure search.Structure) {
	t.Helper()
	var orders [2][]int32
	var sizes [2]int
	for i, threads := range []int{1, 4} {
		tree, order, err := structure.Build(t.Context(), search.NewSpace(t.Context(), Wholes(apart), numbers(700, 5000), threads))
		if err != nil {
			t.Fatal(err)
		}
		orders[i], sizes[i] = order, search.Size(tree)
	}
	if !slices.Equal(orders[0], orders[1]) || sizes[0] != sizes[1] {
		t.Errorf("%+v differs on 1 and 4 threads", structure)
	}
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Words returns short words over few letters, so that distances tie and some repeat.
func Words(n int) []string {
	random, letters := seeded(), []rune("abcdé")
	words := make([]string, n)
	for i := range words {
		word := make([]rune, random.IntN(9))
		for j := range word {
			word[j] = letters[random.IntN(len(letters))]
		}
		words[i] = string(word)
	}
	return words
}

// mutants returns a family tree of sequences: most are an earlier one, edited.
func mutants(n, length int, letters string) []string {
	random := seeded()
	letter := func() byte { return letters[random.IntN(len(letters))] }
	all := make([]string, n)
	for i := range all {
		var sequence []byte
		if i%16 != 0 {
			sequence = []byte(all[random.IntN(i)])
			for range random.IntN(8) {
				sequence[random.IntN(len(sequence))] = letter()
			}
			at := random.IntN(len(sequence))
			sequence = slices.Delete(sequence, at, at+1)
		}
		for len(sequence) < length-i%3 {
			sequence = append(sequence, letter())
		}
		all[i] = string(sequence)
	}
	return all
}

func shingleSets(n int) (sets [][]uint64) {
	for _, text := range mutants(n, 30, "abcdefgh") {
		var set []uint64
		for i := range len(text) - 2 {
			set = append(set, uint64(text[i])<<16|uint64(text[i+1])<<8|uint64(text[i+2]))
		}
		slices.Sort(set)
		sets = append(sets, slices.Compact(set))
	}
	return sets
}

func codes(n int) [][]uint64 {
	random, all := seeded(), [][]uint64{{0}}
	for i := 1; i < n; i++ {
		all = append(all, []uint64{all[random.IntN(i)][0] ^ random.Uint64()&random.Uint64()&random.Uint64()})
	}
	return all
}

// roads returns a grid of streets with so many closed that some corners are cut off.
func roads(t *testing.T, side int) *metrics.Graph {
	t.Helper()
	random := seeded()
	var edges []metrics.Edge
	for corner := range side * side {
		for _, next := range []int{corner + 1, corner + side} {
			if next < side*side && random.IntN(3) > 0 {
				edges = append(edges, metrics.Edge{A: corner, B: next, Weight: float64(1+random.IntN(9)) / 10})
			}
		}
	}
	graph, err := metrics.NewGraph(side*side, edges)
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

// mostlyWhole has fractions only among its queries, and in one item that a sample may miss.
func mostlyWhole(n int) (all []float64) {
	for _, x := range numbers(n-queries, 200) {
		all = append(all, float64(x))
	}
	all[n/3] = 77.5
	return append(all, 0.5, 77.7, 99.9, 13.1, 78, 76)
}

// Points returns points in the unit cube.
func Points[F float32 | float64](n, dimensions int) [][]F {
	random := seeded()
	points := make([][]F, n)
	for i := range points {
		for range dimensions {
			points[i] = append(points[i], F(random.Float64()))
		}
	}
	return points
}

// diagonal returns points on a line, where rounding breaks the triangle inequality.
func diagonal(n int) (points [][2]float32) {
	for _, x := range numbers(n, n) {
		points = append(points, [2]float32{float32(x) / 10, float32(x) / 10})
	}
	return points
}

func planar(a, b [2]float32) float64 {
	x, y := a[0]-b[0], a[1]-b[1]
	return float64(float32(math.Sqrt(float64(x*x + y*y))))
}

func numbers(n, below int) []int {
	random := seeded()
	all := make([]int, n)
	for i := range all {
		all[i] = random.IntN(below)
	}
	return all
}

func apart(a, b int) float64 { return math.Abs(float64(a - b)) }

func islands(a, b int) float64 {
	if a%7 != b%7 {
		return math.Inf(1)
	}
	return apart(a, b)
}

// Wholes returns a metric of whole numbers that makes the most of its freedom
// to return anything above the limit.
func Wholes(distance func(a, b int) float64) search.Measure[int] {
	return search.Pairwise(search.Traits{Metric: true, Whole: true}, func() search.Query[int] { return &hasty{distance: distance} })
}

type hasty struct {
	distance func(a, b int) float64
	query    int
}

func (h *hasty) Reset(query int) { h.query = query }

func (h *hasty) Distance(item int, limit float64) float64 {
	switch distance := h.distance(h.query, item); {
	case distance <= limit:
		return distance
	case item%2 == 0 && limit < math.MaxInt32:
		return math.Floor(limit) + 1
	}
	return math.Inf(1)
}
