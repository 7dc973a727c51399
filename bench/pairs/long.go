package pairs

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/metrics"
)

//go:embed peers/long.cpp
var longSource string

const bases = "ACGT"

func longPairs(b *harness.B, length int) {
	program := b.CompileCpp("long", longSource, "-I/usr/include/wfa2lib", "-ledlib", "-lwfa2cpp", "-lwfa2", "-fopenmp")
	target := 2.0
	if length < 1000 {
		target = 1
	}
	for _, percent := range []int{1, 5, 15} {
		var lines []string
		var sequences [][]byte
		for _, pair := range makePairs(bases, length, max(3, 500_000/length/min(percent, 2)), float64(percent)/100) {
			lines, sequences = append(lines, pair[:]...), append(sequences, []byte(pair[0]), []byte(pair[1]))
		}
		peers := b.Run(harness.Command(program, b.WriteLines("pairs", lines), fmt.Sprint(length*percent/100)))
		answers := slices.Compact(b.ReadLines(peers.Output))
		var aligner edit.Aligner[byte]
		var cigar []byte
		for _, task := range []string{"distance", "cigar"} {
			distances := make([]int, len(lines)/2)
			ours := fastest(func() {
				for i := range distances {
					query, text := sequences[2*i], sequences[2*i+1]
					if task == "distance" {
						distances[i] = aligner.Distance(query, text, math.MaxInt, edit.Options{})
						continue
					}
					found, _ := aligner.Align(query, text, math.MaxInt, edit.Options{})
					distances[i], cigar = found.Distance, found.AppendCIGAR(cigar[:0])
				}
			})
			peer := "edlib"
			if peers.Seconds("WFA2/"+task) < peers.Seconds("edlib/"+task) {
				peer = "WFA2"
			}
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("%d bases, %d%% apart, %s", length, percent, strings.Replace(task, "cigar", "CIGAR", 1)), Peer: peer, Target: target,
				Ours: harness.Time(ours, len(distances)), Theirs: harness.Time(peers.Seconds(peer+"/"+task), len(distances)),
				Answers: harness.Agree(slices.Equal(answers, []string{asLine(distances)})),
			})
		}
	}
}

// priced times the alignments that no peer makes, and that have no vector code.
func priced(b *harness.B) {
	pair := makePairs(bases, 10_000, 1, 0.05)[0]
	costed, err := metrics.WithCosts(metrics.Costs[rune]{Insert: 3, Delete: 3, Substitute: 2})
	b.Check(err)
	record := func(name string, align func(a, b string, mode metrics.AlignMode) metrics.Alignment) {
		took := fastest(func() { align(pair[0], pair[1], metrics.AlignGlobal) })
		b.Record("10000 bases, 5% apart, steps "+name, harness.Time(took, 1), "no peer")
	}
	record("under Damerau", metrics.Damerau.Align)
	record("with gaps at 3 and substitutions at 2", costed.Align)
}

func megabase(b *harness.B) {
	pair := makePairs(bases, 1_000_000, 1, 0.05)[0]
	command := b.Fuzzy("distance", "--align", "--pairs", b.WriteLines("pair", []string{pair[0] + "\t" + pair[1]}))
	command.Memory = true
	result := b.Run(command)
	if !strings.HasPrefix(string(b.ReadFile(result.Output)), fmt.Sprint(metrics.Levenshtein.Distance(pair[0], pair[1]), "\t")) {
		b.Fatalf("the alignment's cost is not the distance")
	}
	const what = "fuzzy distance --align, 1,000,000 bases, 5% apart"
	b.AtMost(what, harness.Bytes(result.PeakBytes), 200e6, "the whole process")
	b.Record(what, harness.Time(result.Wall, 1), "the whole process")
}
