// Package rowmatch finds the rows of a table that stand for one thing, with no
// labels. It goes in four steps:
//
//  1. Each column gets a role, and each cell is reduced to its words.
//  2. Each row is compared with the few that share its rarest keys.
//  3. From those pairs it learns what each column is worth, and how alike two
//     rows come to be by chance, which sets the threshold.
//  4. A pair that reaches it is a match, unless the rows contradict each other
//     in a way that this table's duplicates do not.
package rowmatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
)

var errTooLarge = errors.New("the table has more than two billion letters to compare; split it, or compare fewer columns")

// Options say what to compare.
type Options struct {
	Header          []string // may be nil
	Compared, Exact []int    // columns
	// SkipLabels leaves out the compared columns that only number or date a row.
	SkipLabels bool
	// Split, if positive, compares the rows before it only with the others.
	Split int
	// Linking says that no row is lost by a match, so that less parts two rows.
	Linking bool
	// Exclusive says that a row has at most one match on the other side.
	Exclusive  bool
	Threshold  float64 // 0 takes it from the data
	Loose      bool    // lets no contradiction part two rows
	Exhaustive bool    // finally compares every pair
	Threads    int     // at least 1
	Progress   func(done, total int)
}

// An Edge is two distinct rows, with A < B, and their score.
type Edge struct {
	A, B  int32
	Score float64
}

// A Column is what was learned of one.
type Column struct {
	Weight float64 // those of all columns add up to 1
	Parted int     // how many similar pairs it keeps apart
}

// A Result is the matches in a table. Rows with the same words in each column
// are one distinct row, unless Split parts them.
type Result struct {
	Distinct  []int32 // of each row; -1 if it has nothing to compare
	Rows      int     // how many are distinct
	Edges     []Edge  // all that reach the threshold, by A and then B
	Threshold float64
	Columns   []Column // those compared
	model     *model
}

// A model is a table and what has been learned of it.
type model struct {
	*table
	*Options
	named        bool // some column is the name
	birthColumns int  // more than one are the parts of a date
	index        *keyIndex
	weights      weights
	excused      objections // those that duplicates in this table raise too
	bridges      []Edge     // the matches that vague rows gave up
	workers      []*worker

	// The pairs that the model learns from: each row and its likeliest matches.
	pairs      []Edge
	verdicts   []verdict
	agreements []uint8
	stride     int
}

// Match compares the rows, each of which has all the columns named in o.
func Match(ctx context.Context, rows [][]string, o Options) (*Result, error) {
	m := &model{Options: &o, workers: make([]*worker, o.Threads)}
	var err error
	r := &Result{model: m, Threshold: cmp.Or(o.Threshold, 1)}
	if m.table, r.Distinct, err = newTable(ctx, rows, &o); err != nil || m.rows == 0 {
		return r, err
	}
	m.named = slices.ContainsFunc(m.columns, func(c column) bool { return c.role == name })
	for _, c := range m.columns {
		if c.role == birthDate {
			m.birthColumns++
		}
	}
	// The model learns as if no column had to agree. Among rows that agree on
	// an identifier, it would never see what chance looks like.
	blocks := m.blocks
	m.blocks = make([]int32, m.rows)
	if err := m.gatherPairs(ctx); err != nil {
		return nil, err
	}
	learned, err := m.learn(ctx)
	if err != nil {
		return nil, err
	}
	r.Rows, r.Threshold = m.rows, cmp.Or(o.Threshold, learned)
	if m.blocks = blocks; len(o.Exact) > 0 {
		if err := m.gatherPairs(ctx); err != nil {
			return nil, err
		}
		if err := m.scorePairs(ctx); err != nil {
			return nil, err
		}
	}
	r.Columns = m.describeColumns(r.Threshold)
	if r.Edges, err = m.matches(ctx, r.Threshold); err == nil && !m.twoSided {
		r.Edges, err = m.withoutBridges(ctx, r.Edges)
	}
	m.index, m.workers, m.pairs, m.verdicts, m.agreements = nil, m.workers[:1], nil, nil, nil
	return r, err
}

// Score scores any two distinct rows. Only one goroutine may call it at a time.
func (r *Result) Score(a, b int32) float64 {
	switch {
	case a == b:
		return 1
	case r.model.isBridge(edgeOf(int(a), int(b), 0)):
		return 0
	}
	return r.model.worker(0).score(int(a), int(b), 0)
}
