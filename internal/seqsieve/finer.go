// A primer's few short seeds occur somewhere in most genes, so knowing only
// which targets have them leaves many to verify from end to end. Positions would
// spare that, but take time to sort and four bytes a letter. So they are made
// once short queries have cost as much as making them does.

package seqsieve

import (
	"context"
	"sync/atomic"
)

// finer is an index in which every target counts as long, and the work done for
// lack of it.
type finer struct {
	index atomic.Pointer[Index]
	spent atomic.Int64 // letters verified
}

const (
	longestPrimer = 48
	// sortingCost is how many letters are verified in the time that one is sorted.
	sortingCost = 24
)

func (f *Finder) isPrimer(query string) bool {
	c := &f.index.short.census
	return len(query) <= longestPrimer && !f.rule.Global && c.Key > 0 && c.Letters >= 8*len(query)*c.Targets
}

// findPrimer is Find for a query much shorter than the short targets.
func (f *Finder) findPrimer(query string, limit, count int, admits func(target int32) bool) []Hit {
	x, before := f.index, f.Verified
	if fine := x.finer.index.Load(); fine != nil {
		if f.fine == nil {
			f.fine = fine.NewFinder(f.rule)
		}
		hits := f.fine.find(query, limit, count, admits)
		f.Verified, f.fine.Verified = f.Verified+f.fine.Verified, 0
		return hits
	}
	hits := f.find(query, limit, count, admits)
	work := int64((f.Verified - before) * (x.short.Letters / x.short.Targets))
	// The goroutine that tips the balance builds, and the others search on.
	if cost, spent := sortingCost*int64(len(x.Targets.text)), x.finer.spent.Add(work); spent > cost && spent-work <= cost {
		if fine, err := build(context.Background(), unindexed(&x.Targets, true), 1); err == nil {
			x.finer.index.Store(fine)
		}
	}
	return hits
}
