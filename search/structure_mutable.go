package search

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// A Loader is a [Structure] that can also change in place, as the M-tree and
// the cover tree can.
type Loader interface {
	// Load builds a tree in which each item's slot is its number. The tree
	// keeps the space, which grows as items are inserted.
	Load(ctx context.Context, space *Space) (MutableTree, error)
}

// A MutableTree is a tree that changes in place, never during a walk. A deleted
// item can still be measured, and may still guide searches.
type MutableTree interface {
	Tree
	// Insert adds the space's newest item.
	Insert(item int32)
	Delete(item int32)
}

// A Mutable is an index whose tree inserts and deletes in place. Any number of
// goroutines may use it; a change waits for running searches, and they for it.
//
// An [Index] takes additions and removals too, by rebuilding parts of itself.
// It searches faster and never waits, but an addition now and then takes as
// long as a build. An insertion here measures along one path, and a deletion
// reloads the tree, to free memory, only once half of the items are gone.
type Mutable[T any] struct {
	lock    sync.RWMutex
	index   Index[T]
	measure Measure[T]
	loader  Loader
	tree    MutableTree
	space   *Space
	packed  *packedItems[T] // the space's
	stores  []*growingStore[T]
}

// NewMutable loads items, whose ids are their positions, into a tree such as
// mtree.M{}. The measure must suit [Using].
func NewMutable[T any](ctx context.Context, items []T, measure Measure[T], loader Loader, options Options) (*Mutable[T], error) {
	if len(items) > MaxItems {
		return nil, errTooMany(len(items))
	}
	m := &Mutable[T]{measure: measure, loader: loader}
	m.index.threads = options.Threads
	ids := make([]int32, len(items))
	for i := range ids {
		ids[i] = int32(i)
	}
	if err := m.load(ctx, slices.Clone(items), ids, len(items)); err != nil {
		return nil, err
	}
	return m, nil
}

// load replaces the tree by one over items.
func (m *Mutable[T]) load(ctx context.Context, items []T, ids []int32, nextID int) error {
	by, err := pruningFor(m.measure)
	if err != nil {
		return err
	}
	stores := []*growingStore[T]{newGrowingStore(by.metric, items)}
	engine := &treeEngine[T]{pruning: by, store: stores[0]}
	if by.radius != nil {
		stores = append(stores, newGrowingStore(m.measure, items))
		engine.store, engine.bounding = stores[1], stores[0]
	}
	packed := &packedItems[T]{metric: by.metric, items: items, store: func() Store[T] { return stores[0] }}
	space := newSpace(ctx, packed, traitsOf(by.metric, stores[0]), m.index.threads)
	tree, err := m.loader.Load(ctx, space)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	*space, engine.tree = *space.Lasting(), tree
	m.tree, m.space, m.packed, m.stores = tree, space, packed, stores
	whole := part[T]{
		contents: &contents[T]{engine: engine, item: func(position int) T { return packed.items[position] }},
		roster:   roster{size: len(items), ids: ids, removed: make([]atomic.Uint64, len(items)/64+1)},
	}
	m.index.current.Store(&snapshot[T]{parts: []part[T]{whole}, nextID: nextID})
	return nil
}

// Add inserts an item and returns its id, which is higher than all before it.
func (m *Mutable[T]) Add(item T) (id int, err error) {
	m.lock.Lock()
	defer m.lock.Unlock()
	now := m.index.current.Load()
	if id = now.nextID; id == MaxItems {
		return 0, errTooMany(id + 1)
	}
	now.nextID++
	r := &now.parts[0].roster
	r.size, r.ids = r.size+1, append(r.ids, int32(id))
	if r.size%64 == 0 {
		r.removed = append(r.removed, atomic.Uint64{})
	}
	m.packed.items, m.space.size = append(m.packed.items, item), r.size
	for _, store := range m.stores {
		store.extend(m.packed.items)
	}
	m.tree.Insert(int32(r.size - 1))
	return id, nil
}

// Remove takes out the item with the given id, and reports whether it was
// there. Other items keep their ids, and the id is not used again.
func (m *Mutable[T]) Remove(id int) bool {
	m.lock.Lock()
	defer m.lock.Unlock()
	now := m.index.current.Load()
	_, position, ok := now.locate(id)
	if !ok {
		return false
	}
	r := &now.parts[0].roster
	r.removed[position/64].Or(1 << (position % 64))
	r.removals++
	m.tree.Delete(position)
	if r.removals > r.size/2 {
		live := make([]int32, 0, r.live())
		for position := range int32(r.size) {
			if !r.isRemoved(position) {
				live = append(live, position)
			}
		}
		// Reloading only frees space: if it fails, the old tree still holds.
		_ = m.load(context.Background(), Reorder(m.packed.items, live), Reorder(r.ids, live), now.nextID)
	}
	return true
}

// Search is [Index.Search].
func (m *Mutable[T]) Search(dst []Neighbor, query T, l Limits) ([]Neighbor, error) {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.index.Search(dst, query, l)
}

// Item is [Index.Item].
func (m *Mutable[T]) Item(id int) (item T, ok bool) {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.index.Item(id)
}

// Len returns the number of items.
func (m *Mutable[T]) Len() int {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.index.Len()
}

// Stats is [Index.Stats].
func (m *Mutable[T]) Stats() Stats { return m.index.Stats() }

// Check returns the tree's first broken invariant, or nil.
func (m *Mutable[T]) Check() error {
	m.lock.RLock()
	defer m.lock.RUnlock()
	return m.tree.Check(m.space)
}

// A growingStore is a row of stores, each more than twice the size of the next.
type growingStore[T any] struct {
	measure Measure[T]
	pieces  []*piece[T]
}

type piece[T any] struct {
	Span
	Store[T]
}

func newGrowingStore[T any](measure Measure[T], items []T) *growingStore[T] {
	s := &growingStore[T]{measure: measure}
	s.extend(items)
	return s
}

// extend packs those of items, the last, that the store does not yet hold.
func (s *growingStore[T]) extend(items []T) {
	span, kept := Span{0, int32(len(items))}, len(s.pieces)
	if kept > 0 {
		span.Start = s.pieces[kept-1].End
	}
	for ; kept > 0 && s.pieces[kept-1].Len() <= 2*span.Len(); kept-- {
		span.Start = s.pieces[kept-1].Start
	}
	s.pieces = append(s.pieces[:kept], &piece[T]{span, s.measure.Pack(items[span.Start:span.End:span.End])})
}

func (s *growingStore[T]) HasLanes() bool              { return false }
func (s *growingStore[T]) Sections(sections *Sections) { sections.Opaque() }
func (s *growingStore[T]) NewProbe() Probe[T]          { return &growingProbe[T]{store: s} }

// A growingProbe prepares its query for a piece when it first measures to it.
type growingProbe[T any] struct {
	store  *growingStore[T]
	query  T
	ready  uint32 // a bit for each piece
	pieces [32]*piece[T]
	probes [32]Probe[T]
}

func (p *growingProbe[T]) Reset(query T) { p.query, p.ready = query, 0 }

func (p *growingProbe[T]) Distance(slot int32, limit float64) float64 {
	at := 0
	for p.store.pieces[at].End <= slot {
		at++
	}
	if now := p.store.pieces[at]; p.pieces[at] != now {
		p.pieces[at], p.probes[at] = now, now.NewProbe()
		p.ready &^= 1 << at
	}
	if p.ready&(1<<at) == 0 {
		p.ready |= 1 << at
		p.probes[at].Reset(p.query)
	}
	return p.probes[at].Distance(slot-p.pieces[at].Start, limit)
}

func (p *growingProbe[T]) Verify(spans []Span, c *Collector) { VerifyEach(p, spans, c) }
