package metrics

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/internal/reference"
)

var alignModes = []AlignMode{AlignGlobal, AlignPrefix, AlignInfix}

// replayScript checks that the steps turn a into the stated part of b, and
// returns what they cost.
func replayScript(a, b string, found Alignment, price func(op Op, x, y rune) int) (cost int, err error) {
	i, j := 0, found.Start
	var open []rune // the first half of a swap
	for at, step := range found.Steps {
		x, y := reference.Letters(a[step.AStart:step.AEnd]), reference.Letters(b[step.BStart:step.BEnd])
		ok := step.AStart == i && step.BStart == j && step.Len > 0 && (at == 0 || found.Steps[at-1].Op != step.Op) &&
			(len(x) == 0) == (step.Op == Insert) && (len(y) == 0) == (step.Op == Delete)
		for _, side := range []*[]rune{&x, &y} {
			if len(*side) == 0 {
				*side = slices.Repeat([]rune{-1}, step.Len)
			}
			ok = ok && len(*side) == step.Len
		}
		for k := 0; ok && k < step.Len; k++ {
			switch {
			case step.Op == Swap && open != nil:
				ok, open = open[0] == y[k] && open[1] == x[k], nil
				continue
			case step.Op == Swap:
				open = []rune{x[k], y[k]}
			default:
				ok = (x[k] == y[k]) == (step.Op == Keep) && (open == nil || step.Op == Insert || step.Op == Delete)
			}
			cost += price(step.Op, x[k], y[k])
		}
		if i, j = step.AEnd, step.BEnd; !ok {
			return 0, fmt.Errorf("step %d does not fit", at)
		}
	}
	if i != len(a) || j != found.End || open != nil {
		return 0, fmt.Errorf("the steps end at %d and %d", i, j)
	}
	return cost, nil
}

// closestPart tries every part of b that the mode allows.
func closestPart(b string, mode AlignMode, distance func(part []rune) int) int {
	letters, best := reference.Letters(b), Infinite
	for start := range len(letters) + 1 {
		for end := start; end <= len(letters); end++ {
			if (start == 0 || mode == AlignInfix) && (end == len(letters) || mode != AlignGlobal) {
				best = min(best, distance(letters[start:end]))
			}
		}
	}
	return best
}

type stringAligner interface {
	Align(a, b string, mode AlignMode) Alignment
	AlignWithin(a, b string, mode AlignMode, limit int) (Alignment, bool)
}

func checkAlignment(t *testing.T, m stringAligner, a, b string, mode AlignMode, want int, price func(op Op, x, y rune) int) {
	t.Helper()
	found := m.Align(a, b, mode)
	cost, err := replayScript(a, b, found, price)
	if found.Distance != want || want != Infinite && (err != nil || cost != want) {
		t.Fatalf("%v, mode %d, %q, %q: %+v costs %d, %v; want %d", m, mode, a, b, found, cost, err, want)
	}
	if tight, ok := m.AlignWithin(a, b, mode, want); ok != (want != Infinite) || !reflect.DeepEqual(tight, found) {
		t.Fatalf("%v, mode %d, %q, %q: %+v within %d, but %+v without", m, mode, a, b, tight, want, found)
	}
	if _, ok := m.AlignWithin(a, b, mode, want-1); ok {
		t.Fatalf("%v, mode %d, %q, %q: aligned within %d", m, mode, a, b, want-1)
	}
}

func checkEditAlignments(t *testing.T, a, b string, modes ...AlignMode) {
	t.Helper()
	x := reference.Letters(a)
	for _, e := range []Edit{Levenshtein, OSA, Damerau, Indel, Hamming} {
		price := func(op Op, _, _ rune) int {
			if op == Swap && e != OSA && e != Damerau || op == Substitute && e == Indel || op > Substitute && e == Hamming {
				return 1000
			}
			return min(int(op), 1)
		}
		for _, mode := range modes {
			checkAlignment(t, e, a, b, mode, closestPart(b, mode, func(part []rune) int { return plainEdit(e, x, part) }), price)
		}
	}
	if got, want := LCS.Align(a, b, AlignGlobal).Distance, LCS.Distance(a, b); got != want {
		t.Fatalf("lcs of %q, %q: %d, want %d", a, b, got, want)
	}
}

func TestAlignEveryShortPair(t *testing.T) {
	all := everyString("abc", 4)
	for i, a := range all {
		for _, b := range all {
			checkEditAlignments(t, a, b, alignModes[i%3])
		}
	}
}

func TestAlignRandomPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 150 {
		a, b := randomPair(rng, 1, 6, 12)
		checkEditAlignments(t, a, b, alignModes...)
		a, b = randomPair(rng, 20, 64, 130)
		checkEditAlignments(t, a, b, AlignGlobal)
	}
}

func TestAlignAtCosts(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 300 {
		pick := func() int { return []int{Free, 1, 2, 3, 50}[rng.IntN(5)] }
		costs := Costs[rune]{Insert: pick(), Delete: pick(), Substitute: pick()}
		if trial%2 == 0 {
			costs.Table = map[[2]rune]int{{'a', 'b'}: rng.IntN(4), {'b', 'a'}: rng.IntN(4)}
		}
		costed, err := WithCosts(costs)
		if err != nil {
			t.Fatal(err)
		}
		price := func(op Op, x, y rune) int {
			if cost, listed := costs.Table[[2]rune{x, y}]; listed {
				return cost
			}
			return max(0, []int{0, costs.Substitute, costs.Insert, costs.Delete}[op])
		}
		alphabet := []string{"a", "b", "я"}
		a, b := strings.Join(reference.Random(rng, alphabet, rng.IntN(12)), ""), strings.Join(reference.Random(rng, alphabet, rng.IntN(12)), "")
		for _, mode := range alignModes {
			checkAlignment(t, costed, a, b, mode, closestPart(b, mode, func(part []rune) int { return costed.Distance(a, string(part)) }), price)
		}
	}
}

// Small costs go through waves, large ones through the table, and Levenshtein
// through the kernels.
func TestTiesBreakOneWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for trial := range 900 {
		a, b := randomPair(rng, 0, 3, 8, 40)
		mode, insert, remove, substitute := alignModes[trial%3], 1, 1, 1
		if trial%2 == 1 {
			insert, remove, substitute = 1+rng.IntN(3), 1+rng.IntN(3), 1+rng.IntN(5)
		}
		if trial%100 == 1 { // more waves than a trace holds
			a, b = randomPair(rng, 600)
		}
		at := func(scale int) Alignment {
			costed, _ := WithCosts(Costs[rune]{Insert: scale * insert, Delete: scale * remove, Substitute: scale * substitute})
			found := costed.Align(a, b, mode)
			found.Distance /= scale
			return found
		}
		want := at(100)
		if got := at(1); !reflect.DeepEqual(got, want) || trial%2 == 0 && !reflect.DeepEqual(Levenshtein.Align(a, b, mode), want) {
			t.Fatalf("trial %d, %q, %q: %+v, want %+v", trial, a, b, got, want)
		}
	}
}

func TestAlignLongDamerau(t *testing.T) {
	rng, letters := rand.New(rand.NewPCG(9, 10)), []byte("abcdefgh")
	for trial := range 200 {
		length := 60
		if trial < 3 {
			length = 1500 // more waves than a trace holds
		}
		a, b := string(reference.Random(rng, letters[:3+trial%6], length)), string(reference.Random(rng, letters[:3+trial%6], length+trial%40))
		checkAlignment(t, Damerau, a, b, AlignGlobal, Damerau.Distance(a, b), func(op Op, _, _ rune) int { return min(int(op), 1) })
	}
}

func TestAlignSlices(t *testing.T) {
	for _, e := range allEdits {
		for _, mode := range alignModes {
			const a, b = "bacdxf", "zabcdefz"
			want := e.Align(a, b, mode)
			bytes, tokens := Bytes(e).Align([]byte(a), []byte(b), mode), Tokens[string](e).Align(strings.Split(a, ""), strings.Split(b, ""), mode)
			if !reflect.DeepEqual(bytes, want) || !reflect.DeepEqual(tokens, want) {
				t.Errorf("%v, mode %d: %+v and %+v, want %+v", e, mode, bytes, tokens, want)
			}
		}
	}
}
