package sequences

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
)

func count(path string) (records, letters int, err error) {
	in, err := corpora.Open(path, corpora.Options{})
	if err != nil {
		return 0, 0, err
	}
	defer in.Close()
	reader := in.Sequences()
	for ; reader.Next(); reader.Release() {
		records, letters = records+1, letters+len(reader.Sequence().Letters)
	}
	return records, letters, reader.Err()
}

func read(b *harness.B) {
	for _, file := range [][3]string{
		{"FASTQ of short reads", "gasic-examples", "SRR059298_subset.fastq.gz"},
		{"FASTA of amplicons", "vsearch-examples", "BioMarKs50k.fsa.gz"},
		{"wrapped FASTA of genomes", "ragout-examples", "references/MG1655-K12.fasta.gz"},
	} {
		in, err := corpora.Open(b.PackageFile(file[1], file[2]), corpora.Options{})
		b.Check(err)
		text, err := in.ReadText()
		b.Check(err)
		b.Check(in.Close())
		copies := 100e6/len(text) + 1
		path := b.WriteFile("sequences", bytes.Repeat([]byte(text), copies))
		took := b.BestFunc(3, func() {
			_, _, err := count(path)
			b.Check(err)
		})
		b.AtLeast("read "+file[0], harness.Rate(float64(copies*len(text))/1e6/took.Seconds(), "MB/s"), 1000, "a plain file in the page cache")
	}
}

// readVerdicts holds the reader to a table of files: each one's path, whether it
// is valid (yes, no, or dialect for either), its records and its letters.
func readVerdicts(b *harness.B) {
	table := b.ReadLines(b.Data("sequences", "EXPECTED.tsv"))[1:]
	wrong := 0
	for _, line := range table {
		want := strings.Split(line, "\t")
		records, letters, err := count(b.Data("sequences", want[0]))
		if err != nil && want[1] == "yes" || err == nil && !slices.Equal(want[2:4], []string{fmt.Sprint(records), fmt.Sprint(letters)}) {
			b.Logf("%s: %d records, %d letters, error %v", want[0], records, letters, err)
			wrong++
		}
	}
	b.AtMost("FASTA and FASTQ files misjudged", harness.Count(float64(wrong), "files"), 0, fmt.Sprint("of ", len(table)))
}
