package cluster

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// Connected groups the items of index that a chain of links joins. It returns,
// for each id, the lowest id of its group. The measure must be symmetric.
// Items already known to share a group are not measured against each other.
func Connected[T any](ctx context.Context, index *search.Index[T], options Options) ([]int, error) {
	n := index.NextID()
	components := NewComponents(n)
	var reporting sync.Mutex
	done := 0
	err := parallel.For(ctx, n, options.Threads, func(run *parallel.Run) (err error) {
		searcher := index.NewSearcher()
		defer searcher.Close()
		var found []search.Neighbor
		var own int
		limits := search.Limits{Distance: options.Distance, Filter: func(id int) bool { return components.Leader(id) != own }}
		for id, item := range announced(run, searcher, limits, index.Item) {
			own, limits.FirstID = components.Leader(id), id+1
			if found, err = searcher.Search(found[:0], item, limits); err != nil {
				return err
			}
			for _, neighbor := range found {
				components.Link(id, neighbor.ID)
			}
		}
		reporting.Lock()
		defer reporting.Unlock()
		done += run.End - run.Start
		options.report(done, n)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return components.Leaders(), nil
}

// Components are the connected groups of links that the caller finds. Any
// number of goroutines may use them at once.
type Components struct {
	// Each item points so many positions back, towards its leader; a leader
	// has 0. Links only ever point back, so no race can close a cycle.
	back []atomic.Int32
}

// NewComponents returns n items, at most [search.MaxItems], each on its own.
func NewComponents(n int) *Components { return &Components{make([]atomic.Int32, n)} }

// Leader returns the earliest item of item's group.
func (c *Components) Leader(item int) int {
	for {
		step := c.back[item].Load()
		if step == 0 {
			return item
		}
		further := c.back[item-int(step)].Load()
		if further != 0 {
			c.back[item].CompareAndSwap(step, step+further)
		}
		item -= int(step + further)
	}
}

// Link joins the groups of a and b.
func (c *Components) Link(a, b int) {
	for {
		a, b = c.Leader(a), c.Leader(b)
		if a == b || c.back[max(a, b)].CompareAndSwap(0, int32(max(a, b)-min(a, b))) {
			return
		}
	}
}

// Leaders returns the leader of each item.
func (c *Components) Leaders() []int {
	leaders := make([]int, len(c.back))
	for item := range leaders {
		leaders[item] = c.Leader(item)
	}
	return leaders
}
