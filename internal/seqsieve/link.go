package seqsieve

import (
	"cmp"
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// Groups are the connected groups of some items. Goroutines share them.
type Groups interface {
	Link(a, b int)
	Leader(item int) int
}

// slabItems is the least size of a slab, whose table has a fixed cost.
const slabItems = 2048

// Link joins the groups of all items that are within some edits of each other,
// whole against whole. No two items are equal.
//
// Only items of nearly one length can be that close. So they are indexed in
// slabs of lengths, each small enough for the cache, and an item searches only
// its own slab and the next few.
func (r Rule) Link(ctx context.Context, items []string, edits, threads int, groups Groups, progress func(done, total int)) error {
	if edits == 1 && r == (Rule{Global: true}) {
		defer progress(len(items), len(items))
		return oneEditApart(ctx, items, threads, groups.Link)
	}
	order := make([]int32, len(items))
	for i := range order {
		order[i] = int32(i)
	}
	length := func(at int) int { return len(items[order[at]]) }
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(len(items[a]), len(items[b])), cmp.Compare(a, b)) })
	sorted := search.Reorder(items, order)
	for first, start, end := 0, 0, 0; start < len(order); start = end {
		for end = min(start+slabItems, len(order)); end < len(order) && length(end) == length(end-1); {
			end++
		}
		for length(start)-length(first) > edits {
			first++
		}
		slab, err := Build(ctx, NewSet(sorted[start:end]), threads)
		if err != nil {
			return err
		}
		targets, finders := order[start:end], make([]*Finder, parallel.Threads(threads))
		err = parallel.For(ctx, end-first, threads, func(run *parallel.Run) error {
			if finders[run.Worker] == nil {
				finders[run.Worker] = slab.NewFinder(r)
			}
			var own, leader int // the query's position in the slab, and its group
			admits := func(target int32) bool { return int(target) > own && groups.Leader(int(targets[target])) != leader }
			for i := range run.All {
				query := int(order[first+i])
				own, leader = first+i-start, groups.Leader(query)
				for _, hit := range finders[run.Worker].Find(items[query], edits, 0, admits) {
					groups.Link(query, int(targets[hit.Target]))
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		progress(end, len(items))
	}
	return nil
}
