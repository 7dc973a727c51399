package setsieve_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/search/searchtest"
)

// setFamilies returns sets of which many are edits of earlier ones.
func setFamilies(seed uint64, n, largest int, universe uint64) [][]uint64 {
	r := rand.New(rand.NewPCG(seed, 1))
	sets := make([][]uint64, n)
	for i := range sets {
		var set []uint64
		added := r.IntN(1 + r.IntN(largest))
		if i > 0 && r.IntN(3) > 0 {
			loss := r.Float64() * r.Float64() / 2
			set = slices.DeleteFunc(slices.Clone(sets[r.IntN(i)]), func(uint64) bool { return r.Float64() < loss })
			added = r.IntN(1 + int(loss*float64(len(set))))
		}
		for range added {
			set = append(set, r.Uint64N(1+r.Uint64N(universe)))
		}
		slices.Sort(set)
		sets[i] = slices.Compact(set)
	}
	return sets
}

func TestSetsConform(t *testing.T) {
	for _, universe := range []uint64{12, 3000, 1 << 63} {
		sets := setFamilies(universe, 220, 300, universe)
		for _, floor := range []float64{0, 0.7} {
			searchtest.Run(t, setsieve.Open{MinScore: floor}, metrics.Jaccard, sets[:200], sets[200:])
		}
	}
}

func TestClosedSetsFindThePairsOfBruteForce(t *testing.T) {
	for _, c := range []struct {
		largest  int
		universe uint64
	}{{9, 30}, {12, 5000}, {200, 1000}, {2500, 1 << 63}} {
		sets := setFamilies(c.universe, 200, c.largest, c.universe)
		var all []search.Pair
		for a := range sets {
			for b := a + 1; b < len(sets); b++ {
				all = append(all, search.Pair{A: a, B: b, Distance: 0 - metrics.Jaccard.Similarity(sets[a], sets[b])})
			}
		}
		for _, least := range []float64{0.05, 0.5, 2.0 / 3, 0.8, 0.9, 1} {
			var batch setsieve.Batch
			for _, set := range sets {
				batch.Add(set)
			}
			closed, err := batch.Close(t.Context(), least)
			if err != nil {
				t.Fatal(err)
			}
			numbers := closed.Candidates()
			index, err := search.Build(t.Context(), numbers, closed, search.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var got []search.Pair
			err = index.SelfJoin(t.Context(), search.AtLeast(least), func(p search.Pair) error {
				got = append(got, search.Pair{A: numbers[p.A], B: numbers[p.B], Distance: p.Distance})
				if s := closed.Similarity(numbers[p.A], numbers[p.B]); s != -p.Distance {
					t.Errorf("Similarity is %v for %v", s, p)
				}
				return nil
			})
			want := slices.DeleteFunc(slices.Clone(all), func(p search.Pair) bool { return -p.Distance < least })
			if err != nil || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%+v at %v: got %d pairs and error %v, want %d", c, least, len(got), err, len(want))
			}
		}
	}
}
