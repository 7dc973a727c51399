package rowmatch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
)

// A worker is one goroutine's means to find and compare rows.
type worker struct {
	*model
	comparer   *comparer
	prospector prospector
	differ     differ
	names      strings.Builder // those cut from longer cells
	others     []uint32
	scratch    []uint8
}

func (m *model) worker(n int) *worker {
	if m.workers[n] == nil {
		m.workers[n] = &worker{model: m, comparer: m.newComparer()}
	}
	return m.workers[n]
}

// compare returns the agreements of two rows, until the next call.
func (w *worker) compare(a, b int) []uint8 {
	w.scratch = w.comparer.compare(w.scratch[:0], a, b)
	return w.scratch
}

// score returns the score of two rows, or 0 if it is less than least.
func (w *worker) score(a, b int, least float64) float64 {
	if w.blocks[a] != w.blocks[b] {
		return 0
	}
	agreements := w.compare(a, b)
	score := w.similarity(a, b, agreements)
	if score < least || w.partingOf(a, b, agreements) >= 0 {
		return 0
	}
	return score
}

func (w *worker) partingOf(a, b int, agreements []uint8) int {
	v := w.judge(min(a, b), max(a, b), agreements)
	return w.parting(&v)
}

// similarity is in four decimals, and 1 only for rows with the same words.
// Rounding also hides how processors differ in their last bits.
func (m *model) similarity(a, b int, agreements []uint8) float64 {
	if agreements[len(agreements)-1] == full && slices.Equal(m.row(a), m.row(b)) {
		return 1
	}
	return min(math.Round(m.weights.score(m.table, a, b, agreements)*1e4), 9999) / 1e4
}

// prospectsARow returns how many of each row's likeliest matches are compared
// at first: more in a small table, whose groups may be a large part of it.
func (m *model) prospectsARow() int { return min(max(60_000/m.rows, 5), 100) }

// mostProspects bounds the work on a row in a vast group of near-copies.
const mostProspects = 2000

// eachRow calls work for every row on all threads, and returns the edges that
// it appends, in order and each once.
func (m *model) eachRow(ctx context.Context, edges []Edge, work func(w *worker, row int, edges []Edge) []Edge) ([]Edge, error) {
	type batch struct {
		edges []Edge
		end   int
	}
	err := parallel.Ordered(ctx, m.rows, m.Threads, func(run *parallel.Run, out *batch) error {
		out.edges, out.end = out.edges[:0], run.End
		for row := range run.All {
			out.edges = work(m.worker(run.Worker), row, out.edges)
		}
		return nil
	}, func(out *batch) error {
		edges = append(edges, out.edges...)
		if m.Progress != nil {
			m.Progress(out.end, m.rows)
		}
		return nil
	})
	return m.sortedOnce(edges), err
}

func edgeOf(a, b int, score float64) Edge { return Edge{int32(min(a, b)), int32(max(a, b)), score} }

func (m *model) sortedOnce(edges []Edge) []Edge {
	ends, sorted := make([]int, m.rows+1), pages.Make[Edge](len(edges))
	for _, e := range edges {
		ends[e.A+1]++
	}
	for row := range m.rows {
		ends[row+1] += ends[row]
	}
	for _, e := range edges {
		sorted[ends[e.A]] = e
		ends[e.A]++
	}
	start := 0
	for _, end := range ends[:m.rows] {
		slices.SortFunc(sorted[start:end], func(x, y Edge) int { return cmp.Compare(x.B, y.B) })
		start = end
	}
	return slices.CompactFunc(sorted, func(x, y Edge) bool { return x.A == y.A && x.B == y.B })
}

// pairsAtOnce are fetched together.
const pairsAtOnce = 32

// gatherPairs compares each row with its likeliest matches.
func (m *model) gatherPairs(ctx context.Context) (err error) {
	m.pairs, m.verdicts, m.agreements = nil, nil, nil
	if m.index, err = newKeyIndex(ctx, m.table, m.Threads); err != nil {
		return err
	}
	m.pairs, err = m.eachRow(ctx, make([]Edge, 0, m.rows*m.prospectsARow()), func(w *worker, row int, edges []Edge) []Edge {
		for _, other := range w.prospects(row, m.prospectsARow(), false) {
			edges = append(edges, edgeOf(row, int(other), 0))
		}
		return edges
	})
	if err != nil {
		return err
	}
	m.stride = m.features()
	m.verdicts, m.agreements = pages.Make[verdict](len(m.pairs)), pages.Make[uint8](len(m.pairs)*m.stride)
	return parallel.For(ctx, len(m.pairs), m.Threads, func(run *parallel.Run) error {
		w := m.worker(run.Worker)
		for i := range run.All {
			if (i-run.Start)%pairsAtOnce == 0 {
				w.fetchPairs(m.pairs[i:min(i+pairsAtOnce, run.End)])
			}
			w.comparer.compare(m.agreementsOf(i)[:0], int(m.pairs[i].A), int(m.pairs[i].B))
		}
		return nil
	})
}

func (w *worker) fetchPairs(pairs []Edge) {
	w.others = w.others[:0]
	for i, p := range pairs {
		if w.others = append(w.others, uint32(p.B)); i == 0 || p.A != pairs[i-1].A {
			w.others = append(w.others, uint32(p.A))
		}
	}
	w.comparer.fetch(w.others)
}

// prospects returns the n likeliest matches of a row, until the next call.
func (w *worker) prospects(row, n int, strong bool) []uint32 {
	w.others = w.prospector.prospects(w.others[:0], w.index, row, n, strong)
	return w.others
}

func (m *model) agreementsOf(pair int) []uint8 { return m.agreements[pair*m.stride:][:m.stride] }

// scorePairs also judges the pairs whose verdict will be asked for, while it
// has all threads.
func (m *model) scorePairs(ctx context.Context) error {
	return parallel.For(ctx, len(m.pairs), m.Threads, func(run *parallel.Run) error {
		for i := range run.All {
			p := &m.pairs[i]
			if p.Score = m.similarity(int(p.A), int(p.B), m.agreementsOf(i)); p.Score >= float64(lowestSure)/steps {
				m.worker(run.Worker).verdictOn(int32(i))
			}
		}
		return nil
	})
}

// matches returns every pair that reaches the threshold.
func (m *model) matches(ctx context.Context, threshold float64) ([]Edge, error) {
	if m.Exhaustive {
		return m.eachRow(ctx, nil, func(w *worker, row int, edges []Edge) []Edge {
			for other := max(row+1, m.split); other < m.rows && (!m.twoSided || row < m.split); other++ {
				if score := w.score(row, other, threshold); score > 0 {
					edges = append(edges, edgeOf(row, other, score))
				}
			}
			return edges
		})
	}
	// A row with many close prospects may have more matches further down its list.
	var edges []Edge
	near := make([]int32, m.rows)
	for i, p := range m.pairs {
		if p.Score < 0.9*threshold {
			continue
		}
		parted := m.isParted(int32(i))
		if p.Score >= threshold && !parted {
			edges = append(edges, p)
		}
		if !parted || m.verdicts[i].anchored {
			near[p.A]++
			near[p.B]++
		}
	}
	return m.eachRow(ctx, edges, func(w *worker, row int, edges []Edge) []Edge {
		start := len(edges)
		for n, found := m.prospectsARow(), int(near[row]); 3*found > n+3 && n < mostProspects; found = len(edges) - start {
			n, edges = 4*n, edges[:start]
			for others := range slices.Chunk(w.prospects(row, n, true), pairsAtOnce) {
				w.comparer.fetch(others)
				for _, other := range others {
					if score := w.score(row, int(other), threshold); score > 0 {
						edges = append(edges, edgeOf(row, int(other), score))
					}
				}
			}
		}
		return edges
	})
}
