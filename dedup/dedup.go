// Package dedup finds near-duplicates among documents, hashes and the rows of
// tables, and links the rows of two tables.
//
// [Documents], [Hashes] and [Records] each return a [Finder], which lists the
// duplicates or every similar pair. Items are known by their positions, from 0.
// For documents and hashes the answer is that of comparing all pairs.
//
// To ask of each new document whether it has been seen, put its [Shingles] in
// an index of package search, built with sieve.Sets.
package dedup

import (
	"context"
	"fmt"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/search"
)

// Options are those that all kinds of item share. The zero value is the right
// default.
type Options struct {
	// Reference says that the first so many items are a reference. The others
	// are compared only with those, and those are never duplicates.
	Reference int
	// Threads is the most goroutines to use. 0 means one for each processor.
	// Answers do not depend on it.
	Threads int
	// Progress, if not nil, is told how many items of a long step are done, and
	// out of how many, one call at a time.
	Progress func(done, total int)
}

func (o *Options) validate(items int) error {
	if o.Reference < 0 || o.Reference > items {
		return fmt.Errorf("the reference has %d items, of %d in all", o.Reference, items)
	}
	return nil
}

// counter returns a function that adds up the work done on total items.
func (o *Options) counter(total int) func(more int) {
	done := 0
	return func(more int) {
		if done += more; o.Progress != nil {
			o.Progress(done, total)
		}
	}
}

// A Duplicate is an item that another, earlier one stands for.
type Duplicate struct {
	Item, Kept int
	Score      float64 // their similarity from 0 to 1; for hashes, their distance
}

// A Pair is two items that reach the threshold.
type Pair struct {
	A, B  int
	Score float64 // their similarity from 0 to 1; for hashes, their distance
}

// A Finder holds items that are ready to be compared. Goroutines may share it.
type Finder struct {
	space     space
	threshold float64
	columns   []Column
}

// A space is items and a way to search them.
type space interface {
	duplicates(ctx context.Context, linkage cluster.Linkage) ([]Duplicate, error)
	pairs(ctx context.Context, emit func(Pair) error) error
}

// Threshold returns the least similarity of a pair; for hashes, the greatest
// distance.
func (f *Finder) Threshold() float64 { return f.threshold }

// Columns returns, for records, what was learned of each compared column. For
// other items it returns nil.
func (f *Finder) Columns() []Column { return f.columns }

// Duplicates returns the items to drop, in order.
//
// Under [cluster.GreedyLinkage], an item that reaches the threshold with an
// earlier kept item is a duplicate of the most similar one, the earliest on a
// tie. Under [cluster.ConnectedLinkage], the earliest item of each chain of
// pairs is kept, so a score may fall short of the threshold. With a reference,
// an item is a duplicate of its most similar item there, under either linkage.
func (f *Finder) Duplicates(ctx context.Context, linkage cluster.Linkage) ([]Duplicate, error) {
	if linkage != cluster.GreedyLinkage && linkage != cluster.ConnectedLinkage {
		return nil, fmt.Errorf("duplicates have no %v linkage; use greedy or connected", linkage)
	}
	return f.space.duplicates(ctx, linkage)
}

// Pairs calls emit for each pair that reaches the threshold, with A < B: by A,
// then by B, one call at a time. It stops at the first error.
func (f *Finder) Pairs(ctx context.Context, emit func(Pair) error) error {
	return f.space.pairs(ctx, emit)
}

func checkCount(items int) error {
	if items > search.MaxItems {
		return fmt.Errorf("%d items are more than the limit of %d", items, search.MaxItems)
	}
	return nil
}
