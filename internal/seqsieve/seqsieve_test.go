package seqsieve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/reference"
)

func minus(letters string) string { return string(AppendReverseComplement(nil, letters)) }

// plainEdits is a rule's definition, on one strand.
func plainEdits(r Rule, query, target string) int {
	if !r.Hamming {
		return reference.Fit{Global: r.Global, HangStart: r.Overhang, HangEnd: r.Overhang}.Edits(query, target)
	}
	best, hang := Unlimited+1, min(r.Overhang, len(query))
	for k := -hang; k+len(query) <= len(target)+hang; k++ {
		if r.Global && (k > 0 || k+len(query) < len(target)) {
			continue
		}
		edits := 0
		for i := max(0, -k); i < min(len(query), len(target)-k); i++ {
			if query[i] != target[i+k] {
				edits++
			}
		}
		best = min(best, edits)
	}
	return best
}

func plainRanking(r Rule, query string, targets []string) (all []Hit) {
	for i, target := range targets {
		hit := Hit{Target: i, Edits: plainEdits(r, query, target)}
		if r.BothStrands {
			if edits := plainEdits(r, minus(query), target); edits < hit.Edits {
				hit.Edits, hit.strand = edits, 1
			}
		}
		all = append(all, hit)
	}
	slices.SortFunc(all, compareHits)
	return all
}

// agree holds the sieve and the scan to the definition, at limits on and around
// the distances that occur, and the alignments to those of the whole targets.
func agree(t *testing.T, targets []string, rounds int, draw func(round int) (Rule, string)) (ways [3]int, index *Index) {
	t.Helper()
	set := NewSet(targets)
	index, err := Build(t.Context(), set, 2)
	if err != nil {
		t.Fatal(err)
	}
	if testing.Short() {
		rounds /= 4
	}
	for round := range rounds {
		rule, query := draw(round)
		all, sieve, scan := plainRanking(rule, query, targets), index.NewFinder(rule), Unindexed(set).NewFinder(rule)
		for _, limit := range []int{all[0].Edits - 1, all[0].Edits, all[min(2, len(all)-1)].Edits, len(query) / 7, Unlimited} {
			limit = min(limit, Unlimited)
			for _, count := range []int{0, 1, 3} {
				want := slices.DeleteFunc(slices.Clone(all), func(h Hit) bool { return h.Edits > limit })
				if count > 0 {
					want = want[:min(count, len(want))]
				}
				for _, f := range []*Finder{sieve, scan}[:2-count/2] {
					got := f.Find(query, limit, count, nil)
					if !slices.EqualFunc(got, want, func(a, b Hit) bool { return compareHits(a, b) == 0 && a.strand == b.strand }) {
						t.Fatalf("round %d, %+v, limit %d, count %d: got %.300s, want %.300s", round, rule, limit, count, fmt.Sprint(got), fmt.Sprint(want))
					}
					for _, hit := range got[:min(2, len(got))] {
						if a, b := fmt.Sprint(f.Align(query, hit)), fmt.Sprint(f.Align(query, Found(hit.Target, hit.Edits))); a != b {
							t.Fatalf("round %d, %+v, limit %d, %+v: aligned as %s, not %s", round, rule, limit, hit, a, b)
						}
					}
				}
				ways[sieve.stocks[len(sieve.stocks)-1].plan.way]++
			}
		}
	}
	return ways, index
}

func drawRule(random *rand.Rand) Rule {
	return Rule{Global: random.IntN(4) == 0, Hamming: random.IntN(5) == 0, BothStrands: random.IntN(2) == 0, Overhang: random.IntN(2) * random.IntN(9)}
}

func letters(sequences []corpora.Sequence) (all []string) {
	for _, s := range sequences {
		all = append(all, s.Letters)
	}
	return all
}

func TestShortTargets(t *testing.T) {
	random, made := rand.New(rand.NewPCG(1, 1)), corpora.NewSequencer(1)
	targets := append(letters(made.Reads(made.Species(40, 110, 0.15), 300, 0, 0.02)), "", "A", strings.Repeat("N", 90), strings.Repeat("CA", 50))
	ways, _ := agree(t, targets, 40, func(round int) (Rule, string) {
		query := made.Bases(random.IntN(3)) + targets[len(targets)-1-round*round%len(targets)] + made.Bases(random.IntN(3))
		if round%3 == 2 {
			query = query[random.IntN(len(query)+1):]
		}
		if query = made.Mutate(query, 0.04*float64(round%4)); round%5 == 0 {
			query = minus(query)
		}
		return drawRule(random), query
	})
	if ways[notAtAll] == 0 || ways[byTally] == 0 {
		t.Errorf("some way to count went untested: %v", ways)
	}
}

// Votes pay only among too many targets for the definition, so the scan judges.
func TestManyUnrelatedTargets(t *testing.T) {
	random, made := rand.New(rand.NewPCG(6, 6)), corpora.NewSequencer(6)
	set := NewSet(letters(made.Reads(made.Species(20000, 40, 0.5), 70000, 0, 0.02)))
	index, err := Build(t.Context(), set, 1)
	if err != nil {
		t.Fatal(err)
	}
	voted := 0
	for round := range 24 {
		rule, query, limit, count := drawRule(random), made.Mutate(set.At(round), 0.02), round%4, round%3
		sieve := index.NewFinder(rule)
		got, want := sieve.Find(query, limit, count, nil), Unindexed(set).NewFinder(rule).Find(query, limit, count, nil)
		if !slices.EqualFunc(got, want, func(a, b Hit) bool { return compareHits(a, b) == 0 }) {
			t.Fatalf("round %d, %+v: got %v, want %v", round, rule, got, want)
		}
		if sieve.stocks[0].plan.way == byVotes && len(got) > 0 {
			voted++
		}
	}
	if voted < 5 {
		t.Errorf("only %d queries were answered by votes", voted)
	}
}

func TestLongTargets(t *testing.T) {
	random, made := rand.New(rand.NewPCG(2, 2)), corpora.NewSequencer(2)
	repeat := made.Bases(300)
	targets := []string{
		made.Bases(2000) + repeat + made.Bases(1500) + minus(repeat) + strings.Repeat("A", 400) + repeat,
		made.Mutate(repeat, 0.03), "",
		repeat[150:] + made.Bases(4000) + strings.Repeat("CA", 200) + made.Mutate(repeat, 0.02)[:200],
		made.Bases(longTarget),
	}
	text := strings.Join(targets, "")
	ways, _ := agree(t, targets, 100, func(round int) (Rule, string) {
		length := 8 + random.IntN(150)
		at := random.IntN(len(text) - length)
		switch round % 5 {
		case 0:
			at = min(len(text)-longTarget-random.IntN(6), len(text)-length)
		case 1:
			at = len(text) - longTarget - length + random.IntN(6)
		case 2:
			at = strings.Index(text, []string{repeat, "AAAAAAAAAA", "CACACACACA"}[round%3])
		}
		rule := drawRule(random)
		rule.Global = false
		return rule, made.Mutate(text[at:][:length], 0.03*float64(round%4))
	})
	if ways[byVotes] < 20 {
		t.Error("seeds went untested")
	}
	agree(t, targets[3:], 4, func(round int) (Rule, string) {
		return Rule{Global: round < 3, Overhang: 5 * (round % 2)}, "ACG" + made.Mutate(targets[4], 0.03*float64(round))
	})
}

// A genome is too long for the definition, so the scan judges.
func TestLooseSeeds(t *testing.T) {
	random, made := rand.New(rand.NewPCG(7, 7)), corpora.NewSequencer(7)
	set := NewSet([]string{made.Bases(1<<stretchBits - 30), "ACGT", made.Bases(900_000)})
	index, err := Build(t.Context(), set, 2)
	if err != nil {
		t.Fatal(err)
	}
	loose := 0
	for round := range 24 {
		length := []int{30, 60, 200}[round%3]
		rule, at := drawRule(random), []int{random.IntN(1 << 20), 1<<stretchBits - 26, len(set.text) - length}[max(0, round%8-5)]
		query := made.Mutate(set.Text()[at:][:length], 0.14)
		rule.Global, rule.Hamming = false, false
		want := Unindexed(set).NewFinder(rule).Find(query, length/5, 1, nil)
		limit, sieve := length/5, index.NewFinder(rule)
		if len(want) > 0 {
			limit = want[0].Edits
		}
		got := sieve.Find(query, limit, round%2, nil)
		if !slices.EqualFunc(got[:min(1, len(got))], want, func(a, b Hit) bool { return compareHits(a, b) == 0 }) {
			t.Fatalf("round %d, %+v: got %v, want %v", round, rule, got, want)
		}
		if slices.ContainsFunc(sieve.stocks[len(sieve.stocks)-1].plan.seeds, func(e seed) bool { return e.loose }) {
			loose++
		}
	}
	if loose < 5 {
		t.Errorf("only %d queries had loose seeds", loose)
	}
}

func TestVariantsCoverEveryEdit(t *testing.T) {
	c := census{Key: 4, Bits: 2, Codes: [256]uint8{'C': 1, 'G': 2, 'T': 3}}
	all := reference.Every([]byte("ACGT"), 5)
	for _, seed := range all {
		if len(seed) < 2 || len(seed) > c.Key {
			continue
		}
		variants := c.appendVariants(nil, c.keyRange(string(seed)), len(seed))
		for _, text := range all {
			if abs(len(text)-len(seed)) > 1 || string(text[1:]) == string(seed) || plainEdits(Rule{Global: true}, string(seed), string(text)) > 1 {
				continue
			}
			keys := c.keyRange(string(text[:min(len(text), c.Key)]))
			if !slices.ContainsFunc(variants, func(v extent) bool { return v.first <= keys.first && keys.end <= v.end }) {
				t.Fatalf("the variants of %s lack %s", seed, text)
			}
		}
	}
}

func TestPositionsListEveryPlaceInOrder(t *testing.T) {
	made := corpora.NewSequencer(8)
	set := NewSet([]string{"ACGT", made.Bases(1<<stretchBits - 4), strings.Repeat("A", 5000), "", made.Bases(1<<stretchBits + 77)})
	index, err := Build(t.Context(), set, 2)
	if err != nil {
		t.Fatal(err)
	}
	p, key := &index.long, make([]uint32, 1)
	for want := range uint32(p.keys()) {
		places := p.places[p.starts[want]:p.starts[want+1]]
		for i, place := range places {
			_, end := set.Bounds(set.Holding(int(place)))
			if p.fillKeys(key, set.Text()[place:end]); key[0] != want || place < 4 || i > 0 && place <= places[i-1] {
				t.Fatalf("key %d lists place %d, which has key %d", want, place, key[0])
			}
		}
	}
	if p.starts[0] != 0 || int(p.starts[p.keys()]) != len(set.text)-4 {
		t.Errorf("the places run from %d to %d", p.starts[0], p.starts[p.keys()])
	}
}

func TestUnrelatedReadsGetPositions(t *testing.T) {
	random, made := rand.New(rand.NewPCG(9, 9)), corpora.NewSequencer(9)
	if isShotgun(NewSet(letters(made.Species(40, 1000, 0.1)))) {
		t.Error("a family of genes passed for unrelated")
	}
	targets := []string{"", "ACGTTGCA"}
	for range 32 {
		targets = append(targets, made.Bases(900))
	}
	_, index := agree(t, targets, 12, func(round int) (Rule, string) {
		return drawRule(random), made.Mutate(targets[1+round][:min(8+20*round, 120)], 0.06)
	})
	if index.short.Targets > 0 {
		t.Error("no positions were made")
	}
}

func TestPrimersGetPositions(t *testing.T) {
	random, made := rand.New(rand.NewPCG(5, 5)), corpora.NewSequencer(5)
	targets := append(letters(made.Species(40, 300, 0.1)), "", "ACGTA")
	text := strings.Join(targets, "")
	_, index := agree(t, targets, 160, func(round int) (Rule, string) {
		return drawRule(random), made.Mutate(text[max(0, round%40*300-random.IntN(30)):][:12+random.IntN(20)], 0.04)
	})
	if index.finer.index.Load() == nil {
		t.Error("no positions were made")
	}
}

func TestProteins(t *testing.T) {
	random, residues := rand.New(rand.NewPCG(3, 3)), []byte("ACDEFGHIKLMNPQRSTVWY")
	targets := []string{string(reference.Random(random, residues, 5000))}
	for range 200 {
		targets = append(targets, string(reference.Mutate(random, residues, []byte(targets[0][random.IntN(4900):][:80]), 0.1)))
	}
	if _, width := chooseCodes([]byte(targets[0])); width != 5 {
		t.Errorf("residues got %d bits", width)
	}
	agree(t, targets, 24, func(round int) (Rule, string) {
		return Rule{}, string(reference.Mutate(random, residues, []byte(targets[1+round]), 0.08))
	})
}

func TestBudgetIsExact(t *testing.T) {
	for percent := 1; percent <= 1000; percent++ {
		for length := 1; length <= 300; length++ {
			if got, want := (Rule{Identity: float64(percent) / 1000}).Budget(length), (1000-percent)*length/1000; got != want {
				t.Fatalf("%d of 1000, %d letters: got %d, want %d", percent, length, got, want)
			}
		}
	}
}

func TestFindAllocatesNothing(t *testing.T) {
	made := corpora.NewSequencer(4)
	targets := append(letters(made.Species(200, 300, 0.05)), made.Bases(5000))
	index, err := Build(t.Context(), NewSet(targets), 1)
	if err != nil {
		t.Fatal(err)
	}
	f, query := index.NewFinder(Rule{BothStrands: true}), made.Mutate(targets[7], 0.02)
	if n := testing.AllocsPerRun(5, func() { f.Align(query, f.Find(query, 40, 1, nil)[0]) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}
