// Package sequences times the dna commands against vsearch, swarm, edlib and WFA2.
package sequences

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

// Suite returns the benchmarks of DNA.
func Suite() harness.Suite {
	var cases []harness.Case
	for _, identity := range []string{"0.97", "0.90", "0.80"} {
		for _, set := range querySets() {
			cases = append(cases, harness.Case{Name: "search/" + identity + "/" + set.name, Run: func(b *harness.B) { search(b, set, identity) }})
		}
	}
	cases = append(cases,
		harness.Case{Name: "search/genome", Run: searchGenome},
		harness.Case{Name: "cluster/0.97", Run: clusterByIdentity},
		harness.Case{Name: "cluster/swarm", Run: clusterByEdits},
		harness.Case{Name: "cluster/barcodes", Run: clusterBarcodes},
		harness.Case{Name: "locate", Run: locate},
		harness.Case{Name: "read", Run: read},
		harness.Case{Name: "read/verdicts", Run: readVerdicts},
		harness.Case{Name: "align/megabase", Run: alignMegabase},
	)
	for _, length := range []int{100, 1000, 10_000, 100_000} {
		cases = append(cases, harness.Case{Name: fmt.Sprint("align/", length), Run: func(b *harness.B) { align(b, length) }})
	}
	return harness.Suite{
		Name: "dna",
		About: "Whole processes on one thread and the plus strand, but for locate, where reading is left out on both sides. " +
			"The amplicons are BioMarKs50k: two of every five are queries, and the rest are targets. " +
			"In the 16S set every fifth sequence is a query, whole or as a part of 250 bases. " +
			"Brute force is --index scan, which aligns every target.",
		Needs: harness.Needs{Apt: []string{"vsearch", "vsearch-examples", "swarm", "microbiomeutil-data", "ragout-examples", "gasic-examples", "libedlib-dev", "libwfa2-dev"}},
		Cases: cases,
	}
}

// load reads a file of a Debian package, with ids for titles and in upper case.
func load(b *harness.B, pkg, name string) []dna.Sequence {
	all, err := corpora.ReadSequences(b.PackageFile(pkg, name), corpora.Options{})
	b.Check(err)
	for i, s := range all {
		all[i].Title, all[i].Letters = s.ID(), dna.DNA.Normalize(s.Letters)
	}
	return all
}

func bioMarKs(b *harness.B) []dna.Sequence { return load(b, "vsearch-examples", "BioMarKs50k.fsa.gz") }

func eColi(b *harness.B) []dna.Sequence {
	return load(b, "ragout-examples", "references/MG1655-K12.fasta.gz")
}

func writeFASTA(b *harness.B, name string, sequences []dna.Sequence) string {
	var text bytes.Buffer
	for _, s := range sequences {
		fmt.Fprintf(&text, ">%s\n%s\n", s.Title, s.Letters)
	}
	return b.WriteFile(name, text.Bytes())
}

func readRows(b *harness.B, path string) (rows [][]string) {
	for _, line := range b.ReadLines(path) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func weighed(c harness.Cmd) harness.Cmd {
	c.Memory = true
	return c
}
