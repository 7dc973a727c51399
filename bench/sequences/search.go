package sequences

import (
	"fmt"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/dna"
)

type querySet struct {
	name, what string
	split      func(b *harness.B) (queries, targets []dna.Sequence)
	// sample is how many queries are timed at each identity, where not all are.
	sample  map[string]int
	checked int // against brute force
}

func querySets() []querySet {
	gold := func(b *harness.B) (queries, targets []dna.Sequence) {
		return holdOut(load(b, "microbiomeutil-data", "RESOURCES/rRNA16S.gold.fasta"), 1)
	}
	return []querySet{
		{"amplicons", "BioMarKs reads", func(b *harness.B) (_, _ []dna.Sequence) { return holdOut(bioMarKs(b), 2) },
			map[string]int{"0.90": 3000, "0.80": 2000}, 500},
		{"parts", "250 bases of 16S", func(b *harness.B) (parts, _ []dna.Sequence) {
			queries, targets := gold(b)
			for _, query := range queries {
				for start := 100; start < 1000; start += 280 {
					parts = append(parts, dna.Sequence{Title: fmt.Sprint(query.Title, "/", start), Letters: query.Letters[start:][:250]})
				}
			}
			return parts, targets
		}, map[string]int{"0.97": 3000, "0.90": 1500, "0.80": 500}, 200},
		{"whole", "full-length 16S", gold, map[string]int{"0.97": 500, "0.90": 300, "0.80": 100}, 60},
	}
}

// holdOut takes so many of every five sequences as queries.
func holdOut(all []dna.Sequence, ofFive int) (queries, targets []dna.Sequence) {
	for i, s := range all {
		if i%5 < ofFive {
			queries = append(queries, s)
		} else {
			targets = append(targets, s)
		}
	}
	return queries, targets
}

func search(b *harness.B, set querySet, identity string) {
	queries, targets := set.split(b)
	if n, sampled := set.sample[identity]; sampled {
		queries = harness.Sample(queries, n)
	}
	db, reads := writeFASTA(b, "db.fa", targets), writeFASTA(b, "queries.fa", queries)
	fuzzy := func(reads, index string) harness.Cmd {
		return b.Fuzzy("dna", "search", db, reads, "--identity", identity, "--strand", "plus", "--index", index)
	}
	ours := b.Best(2, weighed(fuzzy(reads, "auto")))
	theirs := b.Run(weighed(harness.Command("vsearch", "--usearch_global", reads, "--db", db, "--id", identity,
		"--strand", "plus", "--threads", "1", "--blast6out", "-", "--quiet")))
	if identity != "0.97" {
		set.checked /= 4
	}
	few := writeFASTA(b, "few.fa", harness.Sample(queries, set.checked))
	exact := b.SameFiles(b.Run(fuzzy(few, "auto")).Output, b.Run(fuzzy(few, "scan")).Output)

	what := fmt.Sprintf("search %d queries, %s, at %s", len(queries), set.what, identity)
	b.Compare(harness.Comparison{
		What: what, Peer: "vsearch", Target: map[string]float64{"0.97": 10, "0.90": 2}[identity],
		Ours: harness.Time(ours.Wall, 1), Theirs: harness.Time(theirs.Wall, 1), Answers: harness.Agree(exact),
		Note: fmt.Sprintf("answers: %d queries against brute force; vsearch gives no target, or one with more edits, for %.1f%% of the hits",
			set.checked, 100*worseShare(append(queries, targets...), readRows(b, ours.Output), readRows(b, theirs.Output))),
	})
	if identity == "0.97" {
		b.Compare(harness.Comparison{What: what + ", memory", Peer: "vsearch", Target: 0.5, Ours: harness.Bytes(ours.PeakBytes), Theirs: harness.Bytes(theirs.PeakBytes)})
	}
}

// worseShare returns the share of our hits for which the peer has no equal.
func worseShare(sequences []dna.Sequence, ours, theirs [][]string) float64 {
	letters, chosen := map[string]string{}, map[string]string{}
	for _, s := range sequences {
		letters[s.Title] = s.Letters
	}
	for _, row := range theirs {
		chosen[row[0]] = row[1]
	}
	aligner, worse := dna.Aligner{Infix: true}, 0
	for _, row := range ours {
		query := letters[row[0]]
		if target, found := chosen[row[0]]; !found || aligner.Edits(query, letters[target]) > aligner.Edits(query, letters[row[1]]) {
			worse++
		}
	}
	return float64(worse) / float64(len(ours))
}
