// Package repay says when an index that an engine could build on demand would
// repay its cost.
package repay

import "sync/atomic"

// Ahead returns how many more queries to plan for, after so many were asked:
// the rest of those expected, and past them as many again. An engine that knows
// nothing thus spends about twice what it would have with hindsight, at most, if
// it has its costs right.
func Ahead(asked, expected int) int {
	if asked <= expected {
		return expected - asked
	}
	return asked
}

// A Meter adds up what an index would have saved. Goroutines may share it.
type Meter struct {
	// Expected is how many queries will come, or 0 if that is not known.
	Expected     int
	asked, saved atomic.Int64
}

// Add records a query and its saving, and reports whether those ahead would, at
// the rate so far, save more than cost. It then starts again from nothing, so
// that one caller builds while the others search on.
func (m *Meter) Add(saving, cost int) bool {
	asked, saved := int(m.asked.Add(1)), m.saved.Add(int64(saving))
	repays := float64(saved)*float64(Ahead(asked, m.Expected)) > float64(cost)*float64(asked)
	return repays && m.saved.CompareAndSwap(saved, 0)
}
