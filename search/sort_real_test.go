package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortRealAgreesWithComparing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var s sorter
	for name, shape := range map[string]func(x float64) float64{
		"even":        func(x float64) float64 { return x },
		"tied scores": func(x float64) float64 { return -math.Floor(7*x) / 7 },
		"equal":       func(float64) float64 { return 0.5 },
		"skewed":      func(x float64) float64 { return math.Exp2(2000*x - 1000) },
		"huge":        func(x float64) float64 { return (2*x - 1) * math.MaxFloat64 },
		"tiny":        func(x float64) float64 { return x * 0x1p-1060 },
	} {
		for _, n := range []int{5, 20, 300, 3000} {
			var found []Neighbor
			for _, id := range random.Perm(n) {
				found = append(found, Neighbor{id, shape(random.Float64())})
			}
			want := sortByComparing(slices.Clone(found))
			if got := s.sortReal(append(found, found[:n/3]...)); !slices.Equal(got, want) {
				t.Errorf("%d %s distances are out of order", n, name)
			}
		}
	}
}
