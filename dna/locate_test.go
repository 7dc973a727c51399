package dna_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/reference"
)

func locate(t *testing.T, db *dna.Database, options dna.LocateOptions, patterns ...string) (places []dna.Place) {
	t.Helper()
	err := db.Locate(t.Context(), untitled(patterns...), options, func(p dna.Place) error {
		places = append(places, p)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return places
}

func TestLocateCases(t *testing.T) {
	for _, c := range []struct {
		genome, pattern string
		options         dna.LocateOptions
		want            string
	}{
		{"ATGTATGC", "ATGC", dna.LocateOptions{Edits: 1, Strands: dna.PlusStrand}, "0-4:1 4-8:0 "},
		{"CCGAAATTA", "CCGANNTTA", dna.LocateOptions{Edits: 1, Strands: dna.PlusStrand}, "0-9:0 "},
		{"CCGANATTA", "CCGANNTTA", dna.LocateOptions{Strands: dna.PlusStrand}, ""},
		{"CAAAAC", "AAA", dna.LocateOptions{Edits: 1}, "1-4:0 2-5:0 "},
		{"CAAAAC", "AAA", dna.LocateOptions{Edits: 1, Hamming: true}, "0-3:1 1-4:0 2-5:0 3-6:1 "},
		{"gaattc", "GAAUUC", dna.LocateOptions{}, "0-6:0 0-6:0 "},
		{"CCATGTAATCTTGATTACATTT", "GATTACA", dna.LocateOptions{PAM: "ngg"}, "3-10:0 "},
		{"GATTACACTGG", "GATTACA", dna.LocateOptions{Edits: 1, PAM: "NGG"}, "0-8:1 "},
		{"", "ACGT", dna.LocateOptions{Edits: 1}, ""},
		{"ACGT", "", dna.LocateOptions{Edits: 1}, ""},
	} {
		got := ""
		for _, p := range locate(t, database(c.genome), c.options, c.pattern) {
			got += fmt.Sprintf("%d-%d:%d ", p.Start, p.End, p.Edits)
		}
		if got != c.want {
			t.Errorf("%s in %s, %+v: got %q, want %q", c.pattern, c.genome, c.options, got, c.want)
		}
	}
}

func baseMatches(code, base byte) bool {
	switch code {
	case 'N':
		return base != 'N'
	case 'R':
		return base == 'A' || base == 'G'
	}
	return code == base
}

func mismatches(pattern, text string) (count int) {
	for i := range len(pattern) {
		if !baseMatches(pattern[i], text[i]) {
			count++
		}
	}
	return count
}

// plainPlaces returns the first end, last end and edits of each place.
func plainPlaces(pattern, text string, o dna.LocateOptions) (places [][3]int) {
	const never = 1 << 20
	edits := append(reference.Fit{Matches: baseMatches}.Ends(pattern, text), never)
	for end := range len(text) + 1 {
		if end+len(o.PAM) > len(text) || mismatches(o.PAM, text[end:]) > 0 || o.Hamming && end < len(pattern) {
			edits[end] = never
		} else if o.Hamming {
			edits[end] = mismatches(pattern, text[end-len(pattern):])
		}
	}
	for first, last := 1, 1; first <= len(text); first, last = last+1, last+1 {
		each := o.Hamming || edits[first] == 0
		for !each && last < len(text) && edits[last+1] == edits[first] {
			last++
		}
		if d := edits[first]; d <= o.Edits && (each || edits[first-1] > d && edits[last+1] > d) {
			places = append(places, [3]int{first, last, d})
		}
	}
	return places
}

func TestLocateEqualsItsDefinition(t *testing.T) {
	random, made := rand.New(rand.NewPCG(4, 4)), corpora.NewSequencer(4)
	motif := made.Bases(90)
	var genome []string
	for _, length := range []int{33000, 0, 3, 700} {
		text := ""
		for len(text) < length {
			text += made.Mutate([]string{motif, dna.ReverseComplement(motif), made.Bases(900), "NNNNAAAAAAAAAACACACACACACA"}[random.IntN(4)], 0.05)
		}
		genome = append(genome, text[:length])
	}
	db, total := database(genome...), 0
	for round := range 48 {
		if testing.Short() && round%5 > 0 {
			continue
		}
		length := []int{7, 14, 23, 40}[round%4]
		pattern := []byte([]string{motif, genome[0][32750:], genome[0][32985:] + genome[3]}[round%3][:length])
		for range round % 5 {
			pattern[random.IntN(length)] = "NR"[random.IntN(2)]
		}
		o := dna.LocateOptions{Edits: random.IntN(length/3 + 1), Hamming: round%7 < 2, PAM: []string{"", "", "NR"}[random.IntN(3)], Threads: 1 + round%3}
		got := locate(t, db, o, "", string(pattern))
		if total += len(got); !slices.IsSortedFunc(got, func(a, b dna.Place) int { return cmp.Or(a.Target-b.Target, a.Start-b.Start) }) {
			t.Fatalf("%s: the places are out of order", pattern)
		}
		for target, text := range genome {
			checkStrand(t, got, target, false, string(pattern), text, o)
			checkStrand(t, got, target, true, string(pattern), dna.ReverseComplement(text), o)
		}
	}
	if total < 500 {
		t.Errorf("only %d places", total)
	}
}

func checkStrand(t *testing.T, all []dna.Place, target int, minus bool, pattern, text string, o dna.LocateOptions) {
	t.Helper()
	var got []dna.Place
	for _, p := range all {
		if minus {
			p.Start, p.End = len(text)-p.End, len(text)-p.Start
		}
		if p.Target == target && p.Minus == minus {
			got = append(got, p)
		}
	}
	slices.SortFunc(got, func(a, b dna.Place) int { return a.End - b.End })
	want := plainPlaces(pattern, text, o)
	if !slices.EqualFunc(got, want, func(p dna.Place, w [3]int) bool {
		spanned := reference.Fit{Global: true, Matches: baseMatches}.Edits(pattern, text[p.Start:p.End])
		return p.Pattern == 1 && w[0] <= p.End && p.End <= w[1] && p.Edits == w[2] && (o.Hamming || spanned == p.Edits)
	}) {
		t.Fatalf("%s, %+v, target %d, minus %v: got %d places, want %d: %.200s, %.200s", pattern, o, target, minus, len(got), len(want), fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestLocateManyPatterns(t *testing.T) {
	genome := corpora.NewSequencer(5).Bases(70000)
	var patterns []string
	for at := 0; at < 69000; at += 230 {
		patterns = append(patterns, genome[at:][:24+at%7])
	}
	places := locate(t, database(genome), dna.LocateOptions{Edits: 2, Threads: 3}, patterns...)
	for i := range patterns {
		if want := (dna.Place{Pattern: i, Start: 230 * i, End: 230*i + len(patterns[i])}); len(places) != len(patterns) || places[i] != want {
			t.Fatalf("%d places of %d patterns, without %v", len(places), len(patterns), want)
		}
	}
}

func TestLocateRefusals(t *testing.T) {
	for pattern, want := range map[string]string{"ACGTJ": "'J', which is no IUPAC code", "AC": "it is everywhere", strings.Repeat("A", 1<<17): "the limit is"} {
		err := database("A").Locate(t.Context(), untitled(pattern), dna.LocateOptions{Edits: 2}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.9s: got %v", pattern, err)
		}
	}
}
