package metrics

import (
	"sync"

	"github.com/fuzzy/fuzzy/kernels/edit"
	"github.com/fuzzy/fuzzy/kernels/lanes"
	"github.com/fuzzy/fuzzy/search"
)

// A sheet is strings in blocks of bit planes, which measure a whole batch at
// once whatever the limit. A block is laid out when a query first needs it, so
// that the threads share the work, and lengths that never matter cost nothing.
type sheet struct {
	texts  []string
	runs   runs
	blocks []sheetBlock
}

type sheetBlock struct {
	once   sync.Once
	planes *lanes.Planes
}

func newSheet(texts []string) *sheet {
	return &sheet{texts, findRuns(texts, edit.CountLetters), make([]sheetBlock, (len(texts)+batch-1)/batch)}
}

// planes returns the block that holds slot.
func (s *sheet) planes(slot int32) *lanes.Planes {
	number := int(slot) / batch
	block := &s.blocks[number]
	block.once.Do(func() { block.planes = lanes.NewPlanes(s.texts[number*batch : min(number*batch+batch, len(s.texts))]) })
	return block.planes
}

// inBlock returns the part of a block's results that belongs to span.
func inBlock[E any](results []E, span search.Span) []E {
	return results[span.Start%batch:][:span.Len()]
}

// A memo keeps the query's results for the last few blocks, since a block may
// hold many runs.
type memo[V any] struct {
	blocks  [8]int32 // numbered from 1
	limits  [8]int   // up to which the results are exact
	results [8]V
}

func (m *memo[V]) forget() { clear(m.blocks[:]) }

func (m *memo[V]) has(slot int32) bool {
	return m.blocks[int(slot/batch)%len(m.blocks)] == slot/batch+1
}

// of returns the results for the block of slot, exact up to limit, which fill
// works out if need be.
func (m *memo[V]) of(slot int32, limit int, fill func(*V)) *V {
	at := int(slot/batch) % len(m.blocks)
	if !m.has(slot) || m.limits[at] < limit {
		m.blocks[at], m.limits[at] = slot/batch+1, limit
		fill(&m.results[at])
	}
	return &m.results[at]
}
