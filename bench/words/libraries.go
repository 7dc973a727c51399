package words

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blevesearch/vellum"
	"github.com/blevesearch/vellum/levenshtein"
	sajari "github.com/sajari/fuzzy"

	"github.com/fuzzy/fuzzy/bench/harness"
)

//go:embed rapidfuzz_peer.py
var rapidfuzzPeer string

// A library times finding the entries within so many edits of each query, and
// returns "query<TAB>entry" for each. It prints nothing, as fuzzy has to.
type library func(b *harness.B, words, queries []string, edits int) (time.Duration, []string)

func againstLibraries(b *harness.B) {
	words := small.words(b)
	for edits := 1; edits <= 2; edits++ {
		for _, peer := range []struct {
			name    string
			run     library
			exact   bool
			queries int // the slow ones get a sample
		}{{"vellum", runVellum, true, 1500}, {"sajari/fuzzy", runSajari, false, math.MaxInt}, {"rapidfuzz cdist", runRapidfuzz, true, 750}} {
			queries := harness.Sample(queriesAt(b, edits), peer.queries)
			ours := newJob(b, words, queries, "-d", strconv.Itoa(edits), "--index=sieve")
			inTurns(b, 3, ours)
			var want []string
			for _, row := range b.ReadLines(ours.output) {
				want = append(want, strings.Join(strings.Split(row, "\t")[:2], "\t"))
			}
			took, got := peer.run(b, words, queries, edits)
			slices.Sort(want)
			slices.Sort(got)
			answers := harness.Agree(slices.Equal(got, want))
			if answers == harness.Different && !peer.exact {
				answers = harness.Answers(fmt.Sprintf("peer finds %.1f%% of them", 100*float64(len(got))/float64(len(want))))
			}
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("%s, d=%d", small.name, edits), Peer: peer.name, Target: 10, Answers: answers,
				Ours: ours.perQuery(), Theirs: harness.Time(took, len(queries)), Note: fmt.Sprintf("%d queries", len(queries)),
			})
		}
	}
}

func runVellum(b *harness.B, words, queries []string, edits int) (took time.Duration, found []string) {
	var data bytes.Buffer
	builder, err := vellum.New(&data, nil)
	b.Check(err)
	for _, word := range slices.Sorted(slices.Values(words)) {
		b.Check(builder.Insert([]byte(word), 0))
	}
	b.Check(builder.Close())
	fst, err := vellum.Load(data.Bytes())
	automata, errAutomata := levenshtein.NewLevenshteinAutomatonBuilder(uint8(edits), false)
	b.Check(cmp.Or(err, errAutomata))
	return b.BestFunc(2, func() {
		found = found[:0]
		for _, query := range queries {
			automaton, err := automata.BuildDfa(query, uint8(edits))
			b.Check(err)
			matches, err := fst.Search(automaton, nil, nil)
			for ; err == nil; err = matches.Next() {
				entry, _ := matches.Current()
				found = append(found, query+"\t"+string(entry))
			}
			if !errors.Is(err, vellum.ErrIteratorDone) {
				b.Check(err)
			}
		}
	}), found
}

func runSajari(b *harness.B, words, queries []string, edits int) (took time.Duration, found []string) {
	model := sajari.NewModel()
	model.SetDepth(edits)
	model.SetThreshold(1)
	model.SetUseAutocomplete(false)
	model.Train(words)
	return b.BestFunc(3, func() {
		found = found[:0]
		for _, query := range queries {
			for entry, candidate := range model.Potentials(query, true) {
				if candidate.Leven <= edits {
					found = append(found, query+"\t"+entry)
				}
			}
		}
	}), found
}

func runRapidfuzz(b *harness.B, words, queries []string, edits int) (time.Duration, []string) {
	r := b.Run(b.Python(rapidfuzzPeer, b.WriteLines("words", words), b.WriteLines("sample", queries), strconv.Itoa(edits)))
	return r.Seconds("seconds"), b.ReadLines(r.Output)
}
