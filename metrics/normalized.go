package metrics

import (
	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/search"
)

// Normalized turns a distance into a score from 0 to 1: one less the distance
// as a share of the greatest that items of those lengths can have. Two empty
// items score 1, and two that are [Infinite] apart 0. It is a [search.Measure]
// as a [Score] is, and no metric. Get one from a distance's Normalized method.
type Normalized[T any] struct{ distance normalizable[T] }

type normalizable[T any] interface {
	search.Measure[T]
	upTo(a, b T, limit int) int
	length(item T) int
	// least and greatest bound the finite distances from a length to another.
	least(a, b int) int
	greatest(a, b int) int
}

// Normalized returns the distance as a score. That of [Indel] is [Ratio]; the
// others divide by the longer length.
func (e Edit) Normalized() Normalized[string] { return Normalized[string]{e} }

func (Edit) length(s string) int { return edit.CountLetters(s) }

func (Edit) least(a, b int) int { return max(a-b, b-a) }

func (e Edit) greatest(a, b int) int {
	if e == Indel {
		return a + b
	}
	return max(a, b)
}

// Normalized is [Edit.Normalized] for slices.
func (t Tokens[T]) Normalized() Normalized[[]T] { return Normalized[[]T]{t} }

func (Tokens[T]) length(tokens []T) int { return len(tokens) }

//nolint:unused // it is called through a generic interface
func (t Tokens[T]) least(a, b int) int { return Edit(t).least(a, b) }

//nolint:unused // it is called through a generic interface
func (t Tokens[T]) greatest(a, b int) int { return Edit(t).greatest(a, b) }

// Similarity returns the score of a and b.
func (n Normalized[T]) Similarity(a, b T) float64 { return n.from(a, b, 0) }

// AtLeast is [Score.AtLeast].
func (n Normalized[T]) AtLeast(a, b T, least float64) (score float64, ok bool) {
	return atLeast(n.from(a, b, least), least)
}

func (n Normalized[T]) from(a, b T, least float64) float64 {
	d := n.distance
	total := d.greatest(d.length(a), d.length(b))
	return remainder(total, d.upTo(a, b, wordstore.Budget(total, least))).value()
}

// Traits report no metric.
func (n Normalized[T]) Traits() search.Traits { return search.Traits{} }

// Arrange puts the shorter items first.
func (n Normalized[T]) Arrange(items []T) []int32 { return byLength(items, n.distance.length) }

// Pack lays out items for an index, as [Score.Pack] does.
func (n Normalized[T]) Pack(items []T) search.Store[T] {
	return &normalizedStore[T]{n.distance, n.distance.Pack(items), findRuns(items, n.distance.length)}
}

type normalizedStore[T any] struct {
	distance normalizable[T]
	counts   search.Store[T]
	runs     runs
}

func (s *normalizedStore[T]) Sections(sections *search.Sections) {
	s.counts.Sections(sections)
	s.runs.Sections(sections)
}

func (s *normalizedStore[T]) NewProbe() search.Probe[T] {
	return &normalizedProbe[T]{store: s, counts: s.counts.NewProbe()}
}

type normalizedProbe[T any] struct {
	store   *normalizedStore[T]
	counts  search.Probe[T]
	length  int // of the query
	scanner scanner
	bytes   [batch]byte
	table   shareTable
}

func (p *normalizedProbe[T]) Reset(query T) {
	p.length = p.store.distance.length(query)
	p.counts.Reset(query)
}

func (p *normalizedProbe[T]) Distance(slot int32, limit float64) float64 {
	total := p.store.distance.greatest(p.length, p.store.runs.lengthAt(slot))
	edits := p.counts.Distance(slot, float64(wordstore.Budget(total, -limit)))
	return 0 - remainder(total, wholeLimit(edits)).value()
}

func (p *normalizedProbe[T]) Distances(span search.Span, out []float64) {
	p.store.runs.fill(p, span, out)
}

func (p *normalizedProbe[T]) Verify(spans []search.Span, c *search.Collector) {
	p.scanner.verify(p, &p.store.runs, p.length, spans, c)
}

func (p *normalizedProbe[T]) floor(length int) float64 {
	d := p.store.distance
	return 0 - remainder(d.greatest(p.length, length), d.least(p.length, length)).value()
}

func (p *normalizedProbe[T]) measureRun(span search.Span, length int, limit float64, out []float64) {
	if _, bulk := p.counts.(search.BulkProbe); !bulk {
		for i := range out {
			out[i] = p.Distance(span.Start+int32(i), limit)
		}
		return
	}
	total := p.store.distance.greatest(p.length, length)
	if small, ok := p.counts.(search.ByteProbe); ok && total > 0 && small.ByteDistances(span, p.bytes[:len(out)]) {
		p.table.write(out, p.bytes[:], total, total, -1, total)
		return
	}
	search.Distances(p.counts, span, out)
	for i, edits := range out {
		out[i] = 0 - remainder(total, wholeLimit(edits)).value()
	}
}
