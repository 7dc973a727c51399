package sequences

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

func clusterByIdentity(b *harness.B) {
	all := bioMarKs(b)
	reads, few := writeFASTA(b, "reads.fa", all), writeFASTA(b, "few.fa", harness.Sample(all, 5000))
	ours := b.Best(3, b.Fuzzy("dna", "cluster", reads, "--format", "uc"))
	theirs := b.Run(harness.Command("vsearch", "--cluster_size", reads, "--sizein", "--id", "0.97", "--threads", "1", "--uc", "-", "--quiet"))
	clusters := func(r harness.Result) int { return strings.Count(string(b.ReadFile(r.Output)), "\nC\t") }
	b.Compare(harness.Comparison{
		What: "cluster BioMarKs at 0.97", Peer: "vsearch", Target: 10,
		Ours: harness.Time(ours.Wall, 1), Theirs: harness.Time(theirs.Wall, 1), Answers: equalsScan(b, few),
		Note: fmt.Sprintf("answers: 5,000 reads against brute force; %d clusters, and %d by vsearch's identity", clusters(ours), clusters(theirs)),
	})
}

func equalsScan(b *harness.B, args ...string) harness.Answers {
	run := func(index string) string {
		return b.Run(b.Fuzzy(append([]string{"dna", "cluster", "--index", index}, args...)...)).Output
	}
	return harness.Agree(b.SameFiles(run("auto"), run("scan")))
}

func clusterByEdits(b *harness.B) {
	all := bioMarKs(b)
	reads := writeFASTA(b, "reads.fa", all)
	for edits, target := range []float64{1: 2, 2: 5} {
		if edits == 0 {
			continue
		}
		d := fmt.Sprint(edits)
		ours := b.Best(3, b.Fuzzy("dna", "cluster", reads, "-d", d, "--linkage", "connected"))
		theirs := b.Best(5-2*edits, harness.Command("swarm", "-n", "-z", "-t", "1", "-d", d, reads))
		groups := map[string][]string{}
		for _, row := range readRows(b, ours.Output) {
			groups[row[1]] = append(groups[row[1]], row[0])
		}
		swarms := readRows(b, theirs.Output)
		c := harness.Comparison{
			What: "cluster BioMarKs, connected, -d " + d, Peer: "swarm -n", Target: target,
			Ours: harness.Time(ours.Wall, 1), Theirs: harness.Time(theirs.Wall, 1),
			Answers: harness.Agree(maps.Equal(leastOfEach(slices.Collect(maps.Values(groups))), leastOfEach(swarms))),
		}
		if edits > 1 {
			c.Answers = equalsScan(b, writeFASTA(b, "few.fa", all[:4000]), "-d", d, "--linkage", "connected")
			c.Note = fmt.Sprintf("answers: 4,000 reads against brute force; %d groups, and %d by swarm, which counts the differences of a scored alignment", len(groups), len(swarms))
		}
		b.Compare(c)
	}
}

// leastOfEach names the group of each id by its least one.
func leastOfEach(groups [][]string) map[string]string {
	least := map[string]string{}
	for _, group := range groups {
		name := slices.Min(group)
		for _, id := range group {
			least[id] = name
		}
	}
	return least
}

func clusterBarcodes(b *harness.B) {
	sequencer, barcodes := corpora.NewSequencer(1), make([]dna.Sequence, 1_000_000)
	for i := range barcodes {
		barcodes[i] = dna.Sequence{Title: fmt.Sprint("b", i), Letters: sequencer.Bases(16)}
	}
	all, tenth, few := writeFASTA(b, "all.fa", barcodes), writeFASTA(b, "tenth.fa", barcodes[:100_000]), writeFASTA(b, "few.fa", barcodes[:5000])
	for _, linkage := range []string{"greedy", "connected"} {
		large := b.Run(weighed(b.Fuzzy("dna", "cluster", all, "-d", "2", "--linkage", linkage)))
		small := b.Best(3, b.Fuzzy("dna", "cluster", tenth, "-d", "2", "--linkage", linkage))
		answers := equalsScan(b, few, "-d", "2", "--linkage", linkage)
		if answers != harness.Same {
			b.Fatalf("the clusters of barcodes are not those of brute force")
		}
		what := "cluster a million random 16-mers, -d 2, " + linkage
		b.AtMost(what+", memory", harness.Bytes(large.PeakBytes), 300e6, "5,000 of them cluster as by brute force")
		b.AtMost(what+", growth", harness.Count(float64(large.Wall)/float64(small.Wall), "times"), 20,
			fmt.Sprintf("%v, and %v for a tenth of them; linear is 10, and quadratic 100", large.Wall.Round(time.Millisecond), small.Wall.Round(time.Millisecond)))
	}
}
