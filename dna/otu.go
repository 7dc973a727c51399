package dna

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// An OTUTable sums the reads of each sample that hit each target. It belongs to
// one goroutine.
type OTUTable struct {
	db      *Database
	samples map[string]map[int]int // reads by target
}

// NewOTUTable returns an empty table for the targets of db.
func NewOTUTable(db *Database) *OTUTable { return &OTUTable{db, map[string]map[int]int{}} }

// AddSample gives a sample its column, even if none of its reads has a hit.
func (t *OTUTable) AddSample(sample string) {
	if t.samples[sample] == nil {
		t.samples[strings.Clone(sample)] = map[int]int{}
	}
}

// Add counts so many reads of a sample for a target.
func (t *OTUTable) Add(sample string, target, reads int) {
	t.AddSample(sample)
	t.samples[sample][target] += reads
}

// Write writes the table as vsearch's --otutabout does: tab-separated, with a
// column for each sample and a row for each OTU that has reads, both in byte
// order. An OTU is named by a target's ";otu=", or else by its id up to the
// first semicolon. If a target has a ";tax=", a last column holds the taxonomy.
func (t *OTUTable) Write(w io.Writer) error {
	samples := slices.Sorted(maps.Keys(t.samples))
	counts, taxa := t.rows(samples)
	out := bufio.NewWriter(w)
	header := append([]string{"#OTU ID"}, samples...)
	if len(taxa) > 0 {
		header = append(header, "taxonomy")
	}
	_, _ = out.WriteString(strings.Join(header, "\t") + "\n") // Flush reports it
	var line []byte
	for _, otu := range slices.Sorted(maps.Keys(counts)) {
		line = append(line[:0], otu...)
		for _, reads := range counts[otu] {
			line = strconv.AppendInt(append(line, '\t'), int64(reads), 10)
		}
		if len(taxa) > 0 {
			line = append(append(line, '\t'), taxa[otu]...)
		}
		_, _ = out.Write(append(line, '\n'))
	}
	return out.Flush()
}

// rows returns the reads of each sample, and any taxonomy, by the OTU's name.
func (t *OTUTable) rows(samples []string) (counts map[string][]int, taxa map[string]string) {
	counts, taxa = map[string][]int{}, map[string]string{}
	for column, sample := range samples {
		for _, target := range slices.Sorted(maps.Keys(t.samples[sample])) {
			id := t.db.ID(target)
			otu, named := Annotation(id, "otu")
			if !named {
				otu, _, _ = strings.Cut(id, ";")
			}
			if counts[otu] == nil {
				counts[otu] = make([]int, len(samples))
			}
			counts[otu][column] += t.samples[sample][target]
			if taxonomy, ok := Annotation(id, "tax"); ok {
				taxa[otu] = taxonomy
			}
		}
	}
	return counts, taxa
}
