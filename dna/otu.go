package dna

import (
	"bufio"
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/internal/rows"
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
// order. If a target has a ";tax=", a last column holds the taxonomy.
//
// Targets with the same ";otu=" are one OTU of that name. Any other is its own,
// named by its id up to the first semicolon, with _2, _3 and so on after a name
// that is taken.
func (t *OTUTable) Write(w io.Writer) error { return t.write(w, rows.TSV) }

// WriteCSV is [OTUTable.Write] for a spreadsheet.
func (t *OTUTable) WriteCSV(w io.Writer) error { return t.write(w, rows.CSV) }

func (t *OTUTable) write(w io.Writer, format rows.Format) error {
	samples := slices.Sorted(maps.Keys(t.samples))
	counts, taxa := t.byName(samples)
	header := append([]string{"#OTU ID"}, samples...)
	if len(taxa) > 0 {
		header = append(header, "taxonomy")
	}
	layout, out := rows.NewLayout(format, header...), bufio.NewWriter(w)
	_, _ = out.Write(layout.Header()) // Flush reports it
	var row rows.Buffer
	for _, otu := range slices.Sorted(maps.Keys(counts)) {
		row.Reset(layout)
		row.Text(otu)
		for _, reads := range counts[otu] {
			row.Int(reads)
		}
		if len(taxa) > 0 {
			row.Text(taxa[otu])
		}
		row.End()
		_, _ = out.Write(row.Bytes)
	}
	return out.Flush()
}

// byName returns the reads of each sample, and any taxonomy, by the OTU's name.
func (t *OTUTable) byName(samples []string) (counts map[string][]int, taxa map[string]string) {
	counts, taxa = map[string][]int{}, map[string]string{}
	renamed := renameRepeats(t.db.Len(), t.db.ID)
	for column, sample := range samples {
		for _, target := range slices.Sorted(maps.Keys(t.samples[sample])) {
			id := t.db.ID(target)
			otu, _ := otuName(id)
			if otu = cmp.Or(renamed[target], otu); counts[otu] == nil {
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

// otuName returns an id's ";otu=", if it is given, or else the id's first field.
func otuName(id string) (name string, given bool) {
	if name, given = Annotation(id, "otu"); !given {
		name, _, _ = strings.Cut(id, ";")
	}
	return name, given
}

// renameRepeats returns a new name for each of n ids whose name is not given, and
// is that of an earlier one. Samples often number their reads alike.
func renameRepeats(n int, id func(i int) string) map[int]string {
	uses, renamed := make(map[string]int, n), map[int]string{}
	for i := range n {
		name, _ := otuName(id(i))
		uses[name] = 0
	}
	for i := range n {
		name, given := otuName(id(i))
		if uses[name]++; given || uses[name] == 1 {
			continue
		}
		for taken := true; taken; uses[name]++ {
			renamed[i] = name + "_" + strconv.Itoa(uses[name])
			_, taken = uses[renamed[i]]
		}
		uses[name]--
	}
	return renamed
}
