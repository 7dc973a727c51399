// An error makes a copy that is rarer than its original, so two close items of
// like abundance are both real.
//
// Smith, Heger and Sudbery, "UMI-tools: modeling sequencing errors in Unique
// Molecular Identifiers to improve quantification accuracy", 2017.

package cluster

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/search"
)

// Directional lets item a absorb a linked item b when sizes[a] >= 2*sizes[b]-1,
// and then what b absorbs. Going by falling size, then by id, each item that is
// not yet absorbed becomes a leader. It returns the leader of each id.
func Directional[T any](ctx context.Context, index *search.Index[T], sizes []int, options Options) ([]int, error) {
	if len(sizes) != index.NextID() {
		return nil, fmt.Errorf("there are %d sizes for %d items", len(sizes), index.NextID())
	}
	links, err := absorptions(ctx, index, sizes, options)
	if err != nil {
		return nil, err
	}
	leaders, order := make([]int, len(sizes)), make([]int32, len(sizes))
	for id := range leaders {
		leaders[id], order[id] = unjoined, int32(id)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	var pending []int32
	for _, leader := range order {
		for pending = append(pending, leader); len(pending) > 0; {
			id := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if leaders[id] == unjoined {
				leaders[id] = int(leader)
				pending = append(pending, links.to[links.starts[id]:links.starts[id+1]]...)
			}
		}
	}
	return leaders, nil
}

// A graph lists the links from item i in to[starts[i]:starts[i+1]].
type graph struct {
	starts []int
	to     []int32
}

func absorptions[T any](ctx context.Context, index *search.Index[T], sizes []int, options Options) (graph, error) {
	links := graph{starts: make([]int, 1, len(sizes)+1)}
	err := parallel.Ordered(ctx, len(sizes), options.Threads, func(run *parallel.Run, out *answers) (err error) {
		searcher := index.NewSearcher()
		defer searcher.Close()
		out.ends, out.found = out.ends[:0], out.found[:0]
		var a int
		limits := search.Limits{Distance: options.Distance, Filter: func(b int) bool {
			return a != b && sizes[a]-sizes[b] >= sizes[b]-1
		}}
		for id, item := range announced(run, searcher, limits, index.Item) {
			out.skipTo(id - run.Start)
			a = id
			if out.found, err = searcher.Search(out.found, item, limits); err != nil {
				return err
			}
		}
		out.skipTo(run.End - run.Start)
		return nil
	}, func(out *answers) error {
		for _, end := range out.ends {
			links.starts = append(links.starts, len(links.to)+end)
		}
		for _, b := range out.found {
			links.to = append(links.to, int32(b.ID))
		}
		options.report(len(links.starts)-1, len(sizes))
		return nil
	})
	return links, err
}
