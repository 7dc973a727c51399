// A pivot tells two items apart by the difference of their distances from it.
// Pivots are picked one by one, each the candidate that does most for the pairs
// of a sample that the earlier ones told apart least. Half of the candidates lie
// as far from each other as can be, and half are random.
//
// Bustos, Navarro and Chávez, "Pivot selection techniques for proximity
// searching in metric spaces", 2003.

package pivots

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/search"
)

// hardPairs is how many pairs each candidate is tried on.
const hardPairs = 512

// A pair is two items of the sample, and the best bound on their distance so far.
type pair struct {
	a, b  uint16
	bound uint8
}

// Telling picks count pivots, or all items if there are fewer: the best first.
// It spends about half of what their rows will cost, and less in a large space.
func Telling(space *search.Space, random *rand.Rand, count int) []int32 {
	n := space.Len()
	if count = min(count, n); count <= 0 {
		return nil
	}
	if n < 16*count {
		// Trying candidates would cost more than the rows themselves.
		return Separated(space, random, count, n/8+count)
	}
	candidates := append(Separated(space, random, 2*count, min(n/10, 8192)+2*count), Sample(random, n, 2*count)...)
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	rows := coarseRows(space, candidates, Sample(random, n, min(n/32+16, 1024)))
	pairs := allPairs(len(rows[0]))
	spare, picks := make([]pair, len(pairs)), make([]int32, count)
	for i := range picks {
		best := mostTelling(rows, pairs)
		picks[i] = candidates[best]
		pairs, spare = raise(spare, pairs, rows[best]), pairs
		// The pairs that are told apart best will not be the hardest again.
		pairs = pairs[:max(len(pairs)*7/8, min(len(pairs), 16*hardPairs))]
		candidates, rows = slices.Delete(candidates, best, best+1), slices.Delete(rows, best, best+1)
	}
	return picks
}

// coarseRows returns the distances from each candidate to the sample, in bytes.
func coarseRows(space *search.Space, candidates, sample []int32) [][]uint8 {
	subset := space.Subset(slices.Concat(sample, candidates), len(candidates))
	exact := make([]float32, len(candidates)*len(sample))
	space.Each(len(candidates), func(i int) {
		subset.Part(int32(len(sample)+i), search.Span{End: int32(len(sample))}, exact[i*len(sample):])
	})
	var sum, finite float64
	for _, distance := range exact {
		if distance < search.Far {
			sum, finite = sum+float64(distance), finite+1
		}
	}
	scale := 1.0
	if sum > 0 && (space.Fractional() || sum > 100*finite) {
		scale = 100 * finite / sum
	}
	cells := make([]uint8, len(exact))
	for i, distance := range exact {
		cells[i] = uint8(min(float64(distance)*scale, math.MaxUint8))
	}
	return slices.Collect(slices.Chunk(cells, len(sample)))
}

// allPairs returns the pairs of n items, in an order whose every run has many items.
func allPairs(n int) []pair {
	pairs := make([]pair, 0, n*(n-1)/2)
	for step := 1; step < n; step++ {
		for a := range n - step {
			pairs = append(pairs, pair{a: uint16(a), b: uint16(a + step)})
		}
	}
	return pairs
}

func (p pair) boundWith(row []uint8) int {
	gap := int(row[p.a]) - int(row[p.b])
	return max(gap, -gap, int(p.bound))
}

// mostTelling returns the row that lifts the first pairs furthest towards the
// bounds of those a little way behind them.
func mostTelling(rows [][]uint8, pairs []pair) (best int) {
	if len(pairs) == 0 {
		return 0
	}
	hard := pairs[:min(len(pairs), hardPairs)]
	enough := max(int(pairs[min(len(pairs), 4*hardPairs)-1].bound), int(hard[len(hard)-1].bound)+1)
	if pairs[len(pairs)-1].bound == 0 {
		enough = math.MaxUint8
	}
	most := -1
	for i, row := range rows {
		total := 0
		for _, p := range hard {
			total += min(p.boundWith(row), enough)
		}
		if total > most {
			best, most = i, total
		}
	}
	return best
}

// raise adds a pivot's row to the pairs' bounds, and sorts them by those into dst.
func raise(dst, pairs []pair, row []uint8) []pair {
	var starts [math.MaxUint8 + 2]int32
	for i, p := range pairs {
		bound := p.boundWith(row)
		pairs[i].bound = uint8(bound)
		starts[bound+1]++
	}
	for bound := range math.MaxUint8 {
		starts[bound+1] += starts[bound]
	}
	dst = dst[:len(pairs)]
	for _, p := range pairs {
		dst[starts[p.bound]] = p
		starts[p.bound]++
	}
	return dst
}
