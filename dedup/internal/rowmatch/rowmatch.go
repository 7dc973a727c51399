// Package rowmatch finds the rows of a table that stand for one thing, with no
// labels: it learns from the table itself what each column is worth, and how
// alike two rows come to be by chance.
package rowmatch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

var errTooLarge = errors.New("the table has more than 500 million words; split it")

// Options say what to compare.
type Options struct {
	Header          []string // may be nil
	Compared, Exact []int    // columns
	// Split, if positive, compares the rows before it only with the others.
	Split int
	// Exclusive says that a row has at most one match on the other side.
	Exclusive  bool
	Threshold  float64 // 0 takes it from the data
	Exhaustive bool    // finally compares every pair
	Threads    int     // at least 1
	Progress   func(done, total int)
}

// An Edge is two distinct rows, with A < B, and their score.
type Edge struct {
	A, B  int32
	Score float64
}

// A Result is the matches in a table. Rows with the same words in each column
// are one distinct row, unless Split parts them.
type Result struct {
	Distinct  []int32 // of each row; -1 if it has nothing to compare
	Rows      int     // how many are distinct
	Edges     []Edge  // all that reach the threshold, by A and then B
	Threshold float64
	Weights   []float64 // of the compared columns; they add up to 1
	model     *model
}

// A model is a table and what has been learned of it.
type model struct {
	*table
	*Options
	people  *people
	index   *keyIndex
	weights weights

	// The pairs that the model learns from: each row and its likeliest matches.
	pairs      []Edge
	agreements []uint8
	stride     int
}

// Match compares the rows, each of which has all the columns named in o.
func Match(ctx context.Context, rows [][]string, o Options) (*Result, error) {
	m := &model{Options: &o, people: newPeople(&o)}
	var err error
	r := &Result{model: m, Threshold: cmp.Or(o.Threshold, 1)}
	if m.table, r.Distinct, err = newTable(ctx, rows, &o, m.people); err != nil || m.rows == 0 {
		return r, err
	}
	m.people.checkContent(m.table)
	// The model learns as if no column had to agree. Among rows that agree on
	// an identifier, it would never see what chance looks like.
	blocks := m.blocks
	m.blocks = make([]int32, m.rows)
	if err := m.gatherPairs(ctx); err != nil {
		return nil, err
	}
	r.Rows, r.Threshold = m.rows, cmp.Or(o.Threshold, m.learn())
	r.Weights = m.columnWeights()
	if m.blocks = blocks; len(o.Exact) > 0 {
		if err := m.gatherPairs(ctx); err != nil {
			return nil, err
		}
		m.scorePairs()
	}
	r.Edges, err = m.matches(ctx, r.Threshold)
	m.index, m.pairs, m.agreements = nil, nil, nil
	return r, err
}

// Scorer returns a function that scores any two distinct rows. It belongs to
// one goroutine.
func (r *Result) Scorer() func(a, b int32) float64 {
	w := r.model.newWorker()
	return func(a, b int32) float64 {
		if a == b {
			return 1
		}
		return max(w.score(int(a), int(b)), 0)
	}
}

// A worker is one goroutine's means to find and compare rows.
type worker struct {
	*model
	comparer   *comparer
	prospector *prospector
	others     []int32
	scratch    []uint8
}

func (m *model) newWorker() *worker {
	w := &worker{model: m, comparer: m.newComparer()}
	if m.index != nil {
		w.prospector = m.index.newProspector()
	}
	if m.rows > 0 {
		w.comparer.reset(0)
	}
	return w
}

// compare returns the agreements of two rows, or nil if they cannot match.
func (w *worker) compare(a, b int) []uint8 {
	if w.blocks[a] != w.blocks[b] {
		return nil
	}
	if w.comparer.own != a {
		w.comparer.reset(a)
	}
	w.scratch = w.comparer.compare(w.scratch[:0], b)
	return w.scratch
}

func (w *worker) score(a, b int) float64 {
	if agreements := w.compare(a, b); agreements != nil {
		return w.rate(a, b, agreements)
	}
	return 0
}

// rate returns a score in four decimals, which is 1 only for rows with the same
// words. Rounding also hides how processors differ in their last bits. For two
// people of one household, it returns minus the score.
func (m *model) rate(a, b int, agreements []uint8) float64 {
	if slices.Equal(m.row(a), m.row(b)) {
		return 1
	}
	score := min(math.Round(m.weights.score(m.table, a, b, agreements)*1e4), 9999) / 1e4
	if score > 0.25 && m.people.differ(m.table, a, b, agreements) {
		return -score
	}
	return score
}

// prospectsARow returns how many of each row's likeliest matches are compared
// at first: more in a small table, whose groups may be a large part of it.
func (m *model) prospectsARow() int { return min(max(200_000/m.rows, 10), 100) }

// mostProspects bounds the work on a row in a vast group of near-copies.
const mostProspects = 2000

// eachRow calls work for every row on all threads, and gathers its edges.
func (m *model) eachRow(ctx context.Context, work func(w *worker, row int, edges []Edge) []Edge) ([]Edge, error) {
	workers := make([]*worker, m.Threads)
	var all []Edge
	type batch struct {
		edges []Edge
		end   int
	}
	err := parallel.Ordered(ctx, m.rows, m.Threads, func(run *parallel.Run, out *batch) error {
		if workers[run.Worker] == nil {
			workers[run.Worker] = m.newWorker()
		}
		out.edges, out.end = out.edges[:0], run.End
		for row := range run.All {
			out.edges = work(workers[run.Worker], row, out.edges)
		}
		return nil
	}, func(out *batch) error {
		all = append(all, out.edges...)
		if m.Progress != nil {
			m.Progress(out.end, m.rows)
		}
		return nil
	})
	return all, err
}

func edgeOf(a, b int32, score float64) Edge { return Edge{min(a, b), max(a, b), score} }

func sortedOnce(edges []Edge) []Edge {
	slices.SortFunc(edges, func(x, y Edge) int { return cmp.Compare(int64(x.A)<<32|int64(x.B), int64(y.A)<<32|int64(y.B)) })
	return slices.CompactFunc(edges, func(x, y Edge) bool { return x.A == y.A && x.B == y.B })
}

// gatherPairs compares each row with its likeliest matches.
func (m *model) gatherPairs(ctx context.Context) (err error) {
	m.pairs, m.agreements = nil, nil
	if m.index, err = newKeyIndex(ctx, m.table); err != nil {
		return err
	}
	pairs, err := m.eachRow(ctx, func(w *worker, row int, edges []Edge) []Edge {
		w.others = w.prospector.prospects(w.others[:0], row, m.prospectsARow())
		for _, other := range w.others {
			edges = append(edges, edgeOf(int32(row), other, 0))
		}
		return edges
	})
	if err != nil {
		return err
	}
	m.pairs, m.stride = sortedOnce(pairs), m.features()
	m.agreements = make([]uint8, len(m.pairs)*m.stride)
	workers := make([]*worker, m.Threads)
	return parallel.For(ctx, len(m.pairs), m.Threads, func(run *parallel.Run) error {
		if workers[run.Worker] == nil {
			workers[run.Worker] = m.newWorker()
		}
		for i := range run.All {
			copy(m.agreementsOf(i), workers[run.Worker].compare(int(m.pairs[i].A), int(m.pairs[i].B)))
		}
		return nil
	})
}

func (m *model) agreementsOf(pair int) []uint8 { return m.agreements[pair*m.stride:][:m.stride] }

// matches returns every pair that reaches the threshold.
func (m *model) matches(ctx context.Context, threshold float64) ([]Edge, error) {
	if m.Exhaustive {
		return m.eachRow(ctx, func(w *worker, row int, edges []Edge) []Edge {
			for other := max(row+1, m.split); other < m.rows && (!m.twoSided || row < m.split); other++ {
				if score := w.score(row, other); score >= threshold {
					edges = append(edges, Edge{int32(row), int32(other), score})
				}
			}
			return edges
		})
	}
	// A row with many close prospects may have more matches further down its list.
	var edges []Edge
	near := make([]int32, m.rows)
	for _, p := range m.pairs {
		if p.Score >= threshold {
			edges = append(edges, p)
		}
		if math.Abs(p.Score) >= 0.9*threshold {
			near[p.A]++
			near[p.B]++
		}
	}
	more, err := m.eachRow(ctx, func(w *worker, row int, edges []Edge) []Edge {
		start, found := len(edges), int(near[row])
		for n := m.prospectsARow(); 4*found > n && n < mostProspects; {
			n *= 4
			edges, found, w.others = edges[:start], 0, w.prospector.prospects(w.others[:0], row, n)
			for _, other := range w.others {
				score := w.score(row, int(other))
				if score >= threshold {
					edges = append(edges, edgeOf(int32(row), other, score))
				}
				if math.Abs(score) >= threshold {
					found++
				}
			}
		}
		return edges
	})
	return sortedOnce(append(edges, more...)), err
}
