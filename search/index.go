package search

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/fuzzy/fuzzy/internal/parallel"
)

// MaxItems is the most items that an index takes, removed ones included.
const MaxItems = math.MaxInt32

// Options configure an [Index]. The zero value is the right default.
type Options struct {
	// Threads is the most goroutines that building, a batch or a join uses.
	// 0 means one for each processor. Answers do not depend on it.
	Threads int
}

// An Index answers queries exactly, by any [Method]. Any number of goroutines
// may search it, also while others add and remove items.
type Index[T any] struct {
	method    Method[T]
	threads   int
	current   atomic.Pointer[snapshot[T]]
	writing   sync.Mutex
	searchers sync.Pool
	guard     Guard // of the file that it was loaded from

	queries, evaluations, matches atomic.Int64
}

// A snapshot is the index at one moment. A change publishes a new one.
type snapshot[T any] struct {
	parts  []part[T] // in order of id
	nextID int
}

// A part is an engine over some of the items.
type part[T any] struct {
	*contents[T]
	roster
}

type contents[T any] struct {
	engine Engine[T]
	item   func(position int) T
}

// Build indexes items, whose ids are their positions. The index keeps the
// slice, so the caller must not change it afterwards.
func Build[T any](ctx context.Context, items []T, method Method[T], options Options) (*Index[T], error) {
	if len(items) > MaxItems {
		return nil, errTooMany(len(items))
	}
	x := &Index[T]{method: method, threads: parallel.Threads(options.Threads)}
	whole, err := x.buildPart(ctx, items, roster{size: len(items)})
	if err != nil {
		return nil, err
	}
	x.current.Store(&snapshot[T]{parts: []part[T]{whole}, nextID: len(items)})
	return x, nil
}

func errTooMany(items int) error {
	return fmt.Errorf("%d items are more than the %d that an index holds", items, MaxItems)
}

func (x *Index[T]) buildPart(ctx context.Context, items []T, r roster) (part[T], error) {
	if err := ctx.Err(); err != nil {
		return part[T]{}, err
	}
	engine, err := x.method.Build(ctx, items, x.threads)
	return part[T]{&contents[T]{engine, func(position int) T { return items[position] }}, r}, err
}

// Search appends to dst the neighbours of query within the limits, by distance
// and then by id. It allocates nothing once dst has room.
func (x *Index[T]) Search(dst []Neighbor, query T, l Limits) ([]Neighbor, error) {
	s := x.NewSearcher()
	dst, err := s.Search(dst, query, l)
	s.Close()
	return dst, err
}

// Len returns the number of items, less those removed.
func (x *Index[T]) Len() int {
	total := 0
	for _, p := range x.current.Load().parts {
		total += p.live()
	}
	return total
}

// NextID returns the id that the next added item will get. Every id so far is
// lower.
func (x *Index[T]) NextID() int { return x.current.Load().nextID }

// Item returns the item with the given id, unless it was removed or never was.
// In a saved index it also fails on damage, which [File.Err] then reports; the
// ids that a search returned are already checked.
func (x *Index[T]) Item(id int) (item T, ok bool) {
	now := x.current.Load()
	at, position, ok := now.locate(id)
	if !ok {
		return item, false
	}
	if x.guard.Active() {
		item, err := now.parts[at].checkedItem(int(position))
		return item, err == nil
	}
	return now.parts[at].item(int(position)), true
}

func (s *snapshot[T]) locate(id int) (at int, position int32, ok bool) {
	for at := range s.parts {
		if position, ok := s.parts[at].position(id); ok {
			return at, position, !s.parts[at].isRemoved(position)
		}
	}
	return 0, 0, false
}

// Bytes returns the size of the index's own structures. Items that it only
// refers to are not counted.
func (x *Index[T]) Bytes() int {
	total := 0
	for _, p := range x.current.Load().parts {
		total += Size(p.engine) + 4*len(p.ids)
	}
	return total
}

// Check tests the invariants of an engine that is a [Checker].
func (x *Index[T]) Check() error {
	if err := x.verify(); err != nil {
		return err
	}
	for _, p := range x.current.Load().parts {
		if checker, ok := p.engine.(Checker); ok {
			if err := checker.Check(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Stats count the work of searches.
type Stats struct {
	Queries     int64
	Evaluations int64 // distances measured, to pivots too
	Matches     int64 // neighbours returned
}

// Stats returns the totals of all finished searches. A [Searcher] adds its
// share when it is closed.
func (x *Index[T]) Stats() Stats {
	return Stats{x.queries.Load(), x.evaluations.Load(), x.matches.Load()}
}
