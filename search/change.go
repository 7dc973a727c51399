// Engines never change, so an index that grows is a row of them, each more
// than twice the size of the next. New items are built into the last few, which
// rebuilds each item a logarithmic number of times. A removed item is only
// marked, until half of its engine is.
//
// Bentley and Saxe, "Decomposable searching problems I", 1980.

package search

import (
	"context"
	"slices"
	"sync/atomic"
)

// A roster gives the ids of a part's items, and says which are removed.
type roster struct {
	size     int
	firstID  int             // with no ids, item i has id firstID+i
	ids      []int32         // ascending
	removed  []atomic.Uint64 // a bit for each position; nil until the first removal
	removals int
}

func (r *roster) live() int { return r.size - r.removals }

func (r *roster) id(position int32) int {
	if r.ids != nil {
		return int(r.ids[position])
	}
	return r.firstID + int(position)
}

func (r *roster) position(id int) (int32, bool) {
	if r.ids == nil {
		return int32(id - r.firstID), id >= r.firstID && id-r.firstID < r.size
	}
	at, ok := slices.BinarySearch(r.ids, int32(id))
	return int32(at), ok && int(r.ids[at]) == id
}

func (r *roster) isRemoved(position int32) bool {
	return r.removed != nil && r.removed[position/64].Load()>>(position%64)&1 != 0
}

// Add indexes more items and returns the id of the first; the others follow
// it. Searches go on meanwhile, and see all of the items or none. On an error
// the index is unchanged.
func (x *Index[T]) Add(ctx context.Context, items ...T) (firstID int, err error) {
	x.writing.Lock()
	defer x.writing.Unlock()
	now := x.current.Load()
	if len(items) == 0 {
		return now.nextID, nil
	}
	if len(items) > MaxItems-now.nextID {
		return 0, errTooMany(now.nextID + len(items))
	}
	kept, size := len(now.parts), len(items)
	for kept > 0 && now.parts[kept-1].live() <= 2*size {
		kept--
		size += now.parts[kept].live()
	}
	merged, err := x.merge(ctx, now.parts[kept:], items, now.nextID)
	if err != nil {
		return 0, err
	}
	x.current.Store(&snapshot[T]{append(now.parts[:kept:kept], merged), now.nextID + len(items)})
	return now.nextID, nil
}

// Remove takes out the item with the given id, and reports whether it was
// there. Other items keep their ids, and the id is not used again.
func (x *Index[T]) Remove(id int) bool {
	x.writing.Lock()
	defer x.writing.Unlock()
	now := x.current.Load()
	at, position, ok := now.locate(id)
	if !ok {
		return false
	}
	parts := slices.Clone(now.parts)
	p := &parts[at]
	if p.removed == nil {
		p.removed = make([]atomic.Uint64, (p.size+63)/64)
	}
	p.removed[position/64].Or(1 << (position % 64))
	p.removals++
	if p.removals > p.size/2 {
		// Rebuilding only frees space: if it fails, the marks still hold.
		if rebuilt, err := x.merge(context.Background(), parts[at:at+1], nil, 0); err == nil {
			*p = rebuilt
		}
	}
	x.current.Store(&snapshot[T]{parts, now.nextID})
	return true
}

// merge builds one part from the live items of parts, then the added ones.
func (x *Index[T]) merge(ctx context.Context, parts []part[T], added []T, firstAdded int) (part[T], error) {
	if err := x.verify(); err != nil {
		return part[T]{}, err
	}
	size := len(added)
	for _, p := range parts {
		size += p.live()
	}
	items, ids := make([]T, 0, size), make([]int32, 0, size)
	for _, p := range parts {
		for position := range int32(p.size) {
			if !p.isRemoved(position) {
				items = append(items, p.item(int(position)))
				ids = append(ids, int32(p.id(position)))
			}
		}
	}
	for i := range added {
		ids = append(ids, int32(firstAdded+i))
	}
	r := roster{size: size, ids: ids}
	if size > 0 && int(ids[size-1]-ids[0]) == size-1 {
		r = roster{size: size, firstID: int(ids[0])}
	}
	return x.buildPart(ctx, append(items, added...), r)
}
