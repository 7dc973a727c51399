package sequences

import (
	"fmt"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

// searchGenome times what no heuristic peer does: proving that a query has no
// hit, or no other hit, at a low identity. The time includes indexing.
func searchGenome(b *harness.B) {
	genome, made := eColi(b), corpora.NewSequencer(1)
	db := writeFASTA(b, "genome.fa", genome)
	for _, c := range []struct {
		what           string
		count, scanned int
		length         int
		errors         float64
		limit          []string
	}{
		{"22-mers, -d 3", 4000, 40, 22, 0.05, []string{"-d", "3"}},
		{"reads of 150 bases, at 0.85", 1000, 20, 150, 0.1, []string{"--identity", "0.85"}},
		{"reads of 5,000 bases, at 0.85", 40, 2, 5000, 0.1, []string{"--identity", "0.85"}},
	} {
		reads := made.Reads(genome, c.count, c.length, c.errors)
		for i := 1; i < len(reads); i += 2 {
			reads[i] = dna.Sequence{Title: reads[i].Title, Letters: made.Bases(c.length)}
		}
		search := func(reads []dna.Sequence, index string) harness.Result {
			return b.Run(b.Fuzzy(append([]string{"dna", "search", db, writeFASTA(b, "reads.fa", reads), "--index", index}, c.limit...)...))
		}
		ours, scan := search(reads, "auto"), search(reads[:c.scanned], "scan")
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("search E. coli for %d %s", c.count, c.what), Peer: "the scan", Itself: true,
			Ours: harness.Time(ours.Wall, c.count), Theirs: harness.Time(scan.Wall, c.scanned),
			Answers: harness.Agree(b.SameFiles(search(reads[:c.scanned], "auto").Output, scan.Output)),
			Note:    fmt.Sprintf("both strands; half of the queries are random; the scan answers %d", c.scanned),
		})
	}
}
