package sequences

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

//go:embed peers/align.cpp
var alignSource string

func writePairs(b *harness.B, count, length, percent int) (a, z string) {
	sequencer := corpora.NewSequencer(uint64(length + percent))
	var queries, targets []dna.Sequence
	for i := range count {
		letters := sequencer.Bases(length)
		queries = append(queries, dna.Sequence{Title: fmt.Sprint("a", i), Letters: sequencer.Mutate(letters, float64(percent)/100)})
		targets = append(targets, dna.Sequence{Title: fmt.Sprint("b", i), Letters: letters})
	}
	return writeFASTA(b, "a.fa", queries), writeFASTA(b, "b.fa", targets)
}

func align(b *harness.B, length int) {
	program := b.CompileCpp("align", alignSource, "-I/usr/include/wfa2lib", "-ledlib", "-lwfa2cpp", "-lwfa2", "-fopenmp")
	for _, percent := range []int{1, 5, 15} {
		edits := length * percent / 100
		count := max(2, 40_000_000/(length+100+3*edits*min(edits, 1000)/2))
		a, z := writePairs(b, count, length, percent)
		for _, task := range []string{"distance", "cigar"} {
			command, what := b.Fuzzy("dna", "align", a, z), "CIGAR"
			if task == "distance" {
				command, what = b.Fuzzy("dna", "align", a, z, "--no-cigar"), task
			}
			ours := b.Best(3, command)
			peer, theirs := fastestAligner(b, edits, program, task, a, z)
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("align %d pairs of %d bases, %d%% apart, %s", count, length, percent, what), Peer: peer,
				Target: float64(1 + min(1, length/1000)), Ours: harness.Time(ours.Wall, count), Theirs: harness.Time(theirs.Wall, count),
				Answers: harness.Agree(slices.EqualFunc(readRows(b, ours.Output), readRows(b, theirs.Output), func(a, z []string) bool {
					return slices.Equal(a[:3], z[:3])
				})),
			})
		}
	}
}

// fastestAligner tries each peer that can win: edlib cannot where there are few
// edits, and WFA2, whose time is their square, cannot where there are very many.
func fastestAligner(b *harness.B, edits int, program string, args ...string) (name string, fastest harness.Result) {
	for _, peer := range []struct {
		name, tool string
		fit        bool
	}{{"edlib", "edlib", edits > 10}, {"WFA2", "wfa-high", edits <= 6000}, {"WFA2", "wfa-low", 100 < edits && edits <= 6000}} {
		if !peer.fit {
			continue
		}
		if r := b.Best(2, harness.Command(append([]string{program, peer.tool}, args...)...)); name == "" || r.Wall < fastest.Wall {
			name, fastest = peer.name, r
		}
	}
	return name, fastest
}

func alignMegabase(b *harness.B) {
	a, z := writePairs(b, 1, 1_000_000, 5)
	result := b.Run(weighed(b.Fuzzy("dna", "align", a, z)))
	b.AtMost("align 1,000,000 bases, 5% apart, CIGAR", harness.Bytes(result.PeakBytes), 200e6, fmt.Sprintf("in %.2f s", result.Wall.Seconds()))
}
