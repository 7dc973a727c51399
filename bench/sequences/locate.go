package sequences

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

//go:embed peers/locate.cpp
var locateSource string

func locate(b *harness.B) {
	const edits, length = 3, 23
	genome := eColi(b)
	db, err := dna.NewDatabase(genome, dna.DNA)
	b.Check(err)
	peer, genomeFile := b.CompileCpp("locate", locateSource, "-ledlib"), b.WriteLines("genome", []string{genome[0].Letters})
	patterns := corpora.NewSequencer(1).Reads(genome, 100, length+10, 0.06)
	var lines []string
	for i := range patterns {
		patterns[i].Letters = patterns[i].Letters[:length]
		lines = append(lines, patterns[i].Letters)
	}
	for _, c := range []struct{ count, runs, target int }{{1, 5, 20}, {100, 1, 60}} {
		best := slices.Repeat([]int{-1}, c.count)
		ours := b.BestFunc(5, func() {
			b.Check(db.Locate(context.Background(), patterns[:c.count], dna.LocateOptions{Edits: edits, Strands: dna.PlusStrand, Threads: 1}, func(p dna.Place) error {
				if best[p.Pattern] < 0 || p.Edits < best[p.Pattern] {
					best[p.Pattern] = p.Edits
				}
				return nil
			}))
		})
		theirs := b.Best(c.runs, harness.Command(peer, genomeFile, b.WriteLines("patterns", lines[:c.count]), fmt.Sprint(edits)))
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("locate %d 23-mers in E. coli, -d 3", c.count), Peer: "edlib", Target: float64(c.target),
			Ours: harness.Time(ours, c.count), Theirs: harness.Time(theirs.Seconds("locate"), c.count),
			Answers: harness.Agree(slices.EqualFunc(best, b.ReadLines(theirs.Output), func(a int, z string) bool { return strconv.Itoa(a) == z })),
			Note:    "answers: each pattern's fewest edits, as edlib gives only its best places",
		})
	}
}
