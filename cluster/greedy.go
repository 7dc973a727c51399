// Greedy linkage is defined one item at a time, but runs in batches. A batch
// first searches the leaders of all earlier batches. Only its items that find
// none can become leaders, so those are indexed, the batch searches them too,
// and a pass in order settles who leads.
//
// Batches double, so an item costs two searches. A batch whose would-be leaders
// are mostly near-copies of each other would take quadratic time: it is cut
// short as soon as that shows, and the next batch meets only their one leader.

package cluster

import (
	"context"
	"errors"
	"math"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// Greedy goes through items in order. An item within the limit of an earlier
// leader joins the nearest one, the earliest on a tie; any other item becomes a
// leader. So nothing is grouped for resembling an item that is no leader.
//
// It returns each item's leader, by position in items, and the distance to it.
// A leader has its own position and distance 0. The method indexes little more
// than the leaders. Its measure need not be symmetric: the later item is the
// query.
func Greedy[T any](ctx context.Context, items []T, method search.Method[T], options Options) ([]search.Neighbor, error) {
	options.Threads = parallel.Threads(options.Threads)
	leaders, err := search.Build(ctx, nil, method, search.Options{Threads: options.Threads})
	if err != nil {
		return nil, err
	}
	g := greedy[T]{Options: options, items: items, method: method, leaders: leaders, joined: make([]search.Neighbor, len(items))}
	for size := smallestBatch; g.settled < len(items); {
		end := min(g.settled+size, len(items))
		if err := g.settleBatch(ctx, end); err != nil {
			return nil, err
		}
		if g.settled == end {
			size *= 2
		} else {
			size = max(size/2, smallestBatch)
		}
		g.report(g.settled, len(items))
	}
	return g.joined, nil
}

const (
	smallestBatch = 64
	// crowding is how many neighbours that turn out to be no leaders an item
	// may meet, on average, before its batch is cut short.
	crowding = 16
	unjoined = -1
)

var errCrowded = errors.New("the batch is crowded")

type greedy[T any] struct {
	Options
	items     []T
	method    search.Method[T]
	joined    []search.Neighbor
	settled   int              // joined is final for so many items
	leaders   *search.Index[T] // of the settled items
	positions []int            // in items, of each id in leaders
}

// settleBatch settles at least one item, and at most those before end.
func (g *greedy[T]) settleBatch(ctx context.Context, end int) error {
	start := g.settled
	var hopefuls []int
	err := g.leaders.Batch(ctx, g.items[start:end], search.Within(g.Distance).Best(1), func(i int, found []search.Neighbor) error {
		if len(found) == 0 {
			g.joined[start+i].ID = unjoined
			hopefuls = append(hopefuls, start+i)
		} else {
			g.joined[start+i] = search.Neighbor{ID: g.positions[found[0].ID], Distance: found[0].Distance}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(hopefuls) == 0 {
		g.settled = end
		return nil
	}
	known := len(g.positions)
	if err := g.elect(ctx, hopefuls, end); err != nil && !errors.Is(err, errCrowded) {
		return err
	}
	if g.settled < len(g.items) {
		_, err = g.leaders.Add(ctx, g.at(g.positions[known:])...)
	}
	return err
}

func (g *greedy[T]) at(positions []int) []T {
	items := make([]T, len(positions))
	for i, position := range positions {
		items[i] = g.items[position]
	}
	return items
}

// elect settles items in order up to end, unless it returns errCrowded.
func (g *greedy[T]) elect(ctx context.Context, hopefuls []int, end int) error {
	index, err := search.Build(ctx, g.at(hopefuls), g.method, search.Options{Threads: g.Threads})
	if err != nil {
		return err
	}
	start, wasted := g.settled, 0
	return parallel.Ordered(ctx, end-start, g.Threads, func(run *parallel.Run, out *answers) (err error) {
		searcher := index.NewSearcher()
		defer searcher.Close()
		out.ends, out.found = out.ends[:0], out.found[:0]
		var item int
		limits := search.Limits{Filter: func(id int) bool { return hopefuls[id] < item }}
		for i := range run.All {
			if item, limits.Distance = start+i, g.Distance; (i-run.Start)%search.Lookahead == 0 {
				searcher.Expect(g.items[item:start+run.End], limits)
			}
			if best := g.joined[item]; best.ID != unjoined {
				limits.Distance = math.Nextafter(best.Distance, math.Inf(-1))
			}
			if out.found, err = searcher.Search(out.found, g.items[item], limits); err != nil {
				return err
			}
			out.skipTo(i - run.Start + 1)
		}
		return nil
	}, func(out *answers) error {
		from := 0
		for _, to := range out.ends {
			wasted += g.settleNext(out.found[from:to], hopefuls)
			from = to
			if wasted > crowding*(g.settled-start+smallestBatch) {
				return errCrowded
			}
		}
		return nil
	})
}

// settleNext settles one item, given the earlier hopefuls that beat its leader
// so far, nearest first. It returns how many of those rivals lead nothing.
func (g *greedy[T]) settleNext(rivals []search.Neighbor, hopefuls []int) (wasted int) {
	item := g.settled
	g.settled++
	for i := len(rivals) - 1; i >= 0; i-- {
		if rival := hopefuls[rivals[i].ID]; g.joined[rival].ID == rival {
			g.joined[item] = search.Neighbor{ID: rival, Distance: rivals[i].Distance}
		} else {
			wasted++
		}
	}
	if g.joined[item].ID == unjoined {
		g.joined[item] = search.Neighbor{ID: item}
		g.positions = append(g.positions, item)
	}
	return wasted
}
