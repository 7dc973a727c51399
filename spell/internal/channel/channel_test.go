package channel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

func trained() *Model {
	var pairs []Pair
	for _, p := range [][2]string{{"fone", "phone"}, {"graf", "graph"}, {"ofice", "office"}, {"hte", "the"}, {"fysics", "physics"}, {"hep", "heap"}} {
		pairs = append(pairs, Pair{p[0], p[1], 20})
	}
	return Train(pairs)
}

func TestLearnedSlipsCarryOverToOtherWords(t *testing.T) {
	var typo Typo
	typo.Reset(trained(), "foto")
	if learned, other := typo.Cost("photo", 2, 99), typo.Cost("moto", 1, 99); learned >= other {
		t.Errorf("f for ph costs %v, and f for m %v", learned, other)
	}
}

// cheapest tries every way to type the rest of a word, with no table.
func (t *Typo) cheapest(intended []letter, j int) int32 {
	rest, best := t.typed[j:], int32(unreached)
	if len(intended)+len(rest) == 0 {
		return 0
	}
	try := func(meant, typed int, cost func() int32) {
		if meant <= len(intended) && typed <= len(rest) {
			best = min(best, cost()+t.cheapest(intended[meant:], j+typed))
		}
	}
	try(1, 0, func() int32 { return t.price(2*j, intended[0]) })
	try(0, 1, func() int32 { return t.price(2*j+1, nothing) })
	try(1, 1, func() int32 { return bit(intended[0] != rest[0]) * t.price(2*j+1, intended[0]) })
	if len(intended) > 1 && len(rest) > 1 && intended[0] == rest[1] && intended[1] == rest[0] && rest[0] != rest[1] {
		try(2, 2, func() int32 { return t.price(2*j+1, swapped) })
	}
	for number, r := range t.model.rules {
		meant, typed := r.intended[3-r.intendedLength:], r.typed[3-r.typedLength:]
		if slices.Equal(meant, intended[:min(len(meant), len(intended))]) && slices.Equal(typed, rest[:min(len(typed), len(rest))]) {
			slip := ruleSlip(number, letterAt(t.typed, j-1), letterAt(t.typed, j+len(typed)))
			try(len(meant), len(typed), func() int32 { return t.model.cost(&slip) })
		}
	}
	return best
}

func TestAlignmentEqualsBruteForce(t *testing.T) {
	model, random := trained(), rand.New(rand.NewPCG(7, 8))
	word := func() (w string) {
		for range 1 + random.IntN(5) {
			w += string("phfe"[random.IntN(4)])
		}
		return w
	}
	var typo Typo
	for range 1000 {
		typed, intended := word(), appendLetters(nil, word())
		typo.Reset(model, typed)
		ceiling := random.Int32N(400)
		if got, want := typo.align(intended, 0, len(typed), 20, ceiling), min(typo.cheapest(intended, 0), ceiling); got != want {
			t.Fatalf("%q for %v costs %d, not %d", typed, intended, got, want)
		}
	}
}

func TestNeutralCostsAreBoundedByEdits(t *testing.T) {
	words := []string{"мова", "моав", "мовва", "ова", "вода", "a", "мавка"}
	var n Neutral
	for _, typed := range words {
		n.Reset(typed)
		for _, intended := range words {
			edits := float32(edit.OSA(typed, intended, 9))
			if cost := n.Cost(intended); cost < doublingCost*edits || cost > wrongLetterCost*edits+firstLetterCost {
				t.Errorf("%q for %q costs %v", typed, intended, cost)
			}
		}
	}
}
