package metrics

import (
	"math/rand/v2"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

func plainCost(c Costs[rune], a, b []rune) int {
	price := func(cost int) int {
		if cost == 0 {
			return 1
		}
		return max(cost, 0)
	}
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			if i == 0 || j == 0 {
				d[i][j] = i*price(c.Delete) + j*price(c.Insert)
				continue
			}
			x, y := a[i-1], b[j-1]
			cost, listed := c.Table[[2]rune{x, y}]
			if !listed {
				cost, listed = c.Table[[2]rune{y, x}]
			}
			if x == y {
				cost = 0
			} else if !listed {
				cost = price(c.Substitute)
			}
			d[i][j] = min(d[i-1][j]+price(c.Delete), d[i][j-1]+price(c.Insert), d[i-1][j-1]+cost)
		}
	}
	return d[len(a)][len(b)]
}

func randomCosts(rng *rand.Rand) Costs[rune] {
	costs := Costs[rune]{Insert: rng.IntN(6) - 1, Delete: rng.IntN(6) - 1, Substitute: rng.IntN(9) - 1, Table: map[[2]rune]int{}}
	letters := []rune("abcко")
	for range rng.IntN(2) * rng.IntN(6) {
		costs.Table[[2]rune{letters[rng.IntN(5)], letters[rng.IntN(5)]}] = rng.IntN(9)
	}
	return costs
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCostsAgainstTheWholeTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		costs := randomCosts(rng)
		text, tokens := must(WithCosts(costs)), must(TokensWithCosts(costs))
		for range 10 {
			a, b := randomPair(rng, 0, 1, 2, 5, 9, 20)
			x, y := reference.Letters(a), reference.Letters(b)
			want := plainCost(costs, x, y)
			if got, onTokens := text.Distance(a, b), tokens.Distance(x, y); got != want || onTokens != want {
				t.Fatalf("%v from %q to %q: %d, on tokens %d; want %d", costs, a, b, got, onTokens, want)
			}
			for _, limit := range []int{0, want / 2, want - 1, want, want + 3} {
				if got, ok := text.Within(a, b, limit); ok != (want <= limit) || ok && got != want {
					t.Fatalf("%v from %q to %q within %d: %d, %v; the distance is %d", costs, a, b, limit, got, ok, want)
				}
			}
			if metric, radius := text.Bound(); float64(metric.(Edit).Distance(a, b)) > radius(float64(want)) {
				t.Fatalf("%v from %q to %q: the bound does not hold", costs, a, b)
			}
		}
	}
}

func TestCostsClaimAMetricOnlyIfTheyAreOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	all, metrics := everyString("abc", 2), 0
	for range 200 {
		costs := randomCosts(rng)
		costs.Delete = costs.Insert + rng.IntN(4)/3
		c := must(WithCosts(costs))
		if !c.Traits().Metric {
			continue
		}
		metrics++
		for _, a := range all {
			for _, b := range all {
				via := all[rng.IntN(len(all))]
				if d := c.Distance(a, b); d != c.Distance(b, a) || d > c.Distance(a, via)+c.Distance(via, b) {
					t.Fatalf("%v is no metric on %q, %q, %q", costs, a, via, b)
				}
			}
		}
	}
	if metrics < 50 {
		t.Errorf("only %d of the costs were metrics", metrics)
	}
}

func TestCostsOutOfRange(t *testing.T) {
	for _, costs := range []Costs[rune]{{Insert: -2}, {Delete: MaxCost + 1}, {Table: map[[2]rune]int{{'a', 'b'}: -5}}} {
		if _, err := WithCosts(costs); err == nil {
			t.Errorf("%v was accepted", costs)
		}
	}
}

func TestCostsOfLongPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 40 {
		costs := randomCosts(rng)
		a, b := randomPair(rng, 300, 600)
		want := plainCost(costs, reference.Letters(a), reference.Letters(b))
		if got := must(WithCosts(costs)).Distance(a, b); got != want {
			t.Fatalf("%v from %q to %q: got %d, want %d", costs, a, b, got, want)
		}
	}
}
