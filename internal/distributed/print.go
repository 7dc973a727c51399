// The last step writes messages of text: rows as the command prints them, without
// the last line feed. A duplicate's row is a message of its own, keyed by its
// place, which tells the engine what to drop and how to sort. Pairs come in order.

package distributed

import (
	"cmp"
	"slices"

	"github.com/fuzzy/fuzzy/internal/rows"
)

// SimilarityDecimals is how many are printed, here and on one machine.
const SimilarityDecimals = 6

type printer struct {
	*outbox
	links, copies []link // to one document
	text          rows.Buffer
}

func newPrinter(out *outbox) *printer {
	p := &printer{outbox: out}
	p.text.Reset(rows.NewLayout(rows.TSV, "id", "other", "similarity"))
	return p
}

func (p *printer) take(k kind, _ int64, entries *cursor) error {
	for entries.more() {
		if k == copyLinks {
			p.copies = append(p.copies, entries.link())
		} else {
			p.links = append(p.links, entries.link())
		}
	}
	return nil
}

func (p *printer) end() error { return nil }

func (p *printer) endKey() error {
	if p.job.Pairs {
		p.printPairs()
	} else {
		p.printDuplicates()
	}
	clear(p.links)
	clear(p.copies)
	p.links, p.copies = p.links[:0], p.copies[:0]
	return nil
}

func (p *printer) printPairs() {
	slices.SortFunc(p.links, func(a, b link) int { return cmp.Compare(a.from.row, b.from.row) })
	links := slices.CompactFunc(p.links, func(a, b link) bool { return a.from.row == b.from.row })
	for i, l := range links {
		if p.addRow(l); i == len(links)-1 || len(p.text.Bytes) >= messageBytes {
			p.postRows(l.to.row)
		}
	}
}

func (p *printer) printDuplicates() {
	slices.SortFunc(p.links, func(a, b link) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.from.row, b.from.row))
	})
	dropped := len(p.links) > 0 && p.printBest(p.links[0].to)
	for _, c := range p.copies {
		if dropped || p.job.hasReference() {
			p.printBest(c.from)
		} else {
			p.addRow(link{c.from, c.to, 1})
			p.postRows(c.from.row)
		}
	}
}

// printBest prints d with the best link from an earlier document, if it has one.
func (p *printer) printBest(d document) bool {
	best := slices.IndexFunc(p.links, func(l link) bool { return l.from.row < d.row })
	if best >= 0 {
		p.addRow(link{d, p.links[best].from, p.links[best].score})
		p.postRows(d.row)
	}
	return best >= 0
}

func (p *printer) addRow(l link) {
	p.text.Text(string(l.to.id))
	p.text.Text(string(l.from.id))
	p.text.Fixed(l.score, SimilarityDecimals)
	p.text.End()
}

func (p *printer) postRows(row place) {
	p.post(p.job.partOfRow(row), int64(row), p.text.Bytes[:len(p.text.Bytes)-1])
	p.text.Bytes = p.text.Bytes[:0]
}
