package search

import (
	"context"
	"errors"
	"sync/atomic"
)

// Load returns the index that [Save] wrote to f. The method must be the one
// that built it. The index works as any other, and items can be added to it.
func Load[T any](f *File, method Method[T], options Options) (*Index[T], error) {
	x, err := Build(context.Background(), nil, method, options)
	if err == nil {
		err = f.Load(x)
	}
	if err != nil {
		return nil, err
	}
	return x, nil
}

// Sections implements [Flat], so that an index can be saved, alone or within
// another structure. Its items must be of a type that [Items] takes.
func (x *Index[T]) Sections(s *Sections) {
	x.writing.Lock()
	defer x.writing.Unlock()
	defer Catch(&s.err)
	now := *x.current.Load()
	rosters := make([]savedRoster, len(now.parts))
	for i, p := range now.parts {
		rosters[i] = savedRoster{p.size, p.firstID, p.removals}
	}
	Value(s, &now.nextID)
	Section(s, &rosters)
	if !s.Loading() {
		for _, p := range now.parts {
			x.listPart(s, &p)
		}
		return
	}
	if s.err == nil && !plausible(rosters, now.nextID, len(s.file.body)) {
		s.Fail(s.file.errorf("%w: it claims items that it does not hold", ErrDamaged))
	}
	now.parts = nil
	for _, r := range rosters {
		p, err := x.buildPart(context.Background(), nil, roster{size: r.size, firstID: r.firstID, removals: r.removals})
		if s.Fail(err); s.err != nil {
			return
		}
		x.listPart(s, &p)
		now.parts = append(now.parts, p)
	}
	if s.err == nil {
		x.guard = Guard{s.file}
		x.current.Store(&now)
	}
}

type savedRoster struct{ size, firstID, removals int }

// plausible keeps false counts from sizing any allocation.
func plausible(rosters []savedRoster, nextID, bytes int) bool {
	for _, r := range rosters {
		if r.removals < 0 || r.size < r.removals || r.size > bytes || r.firstID < 0 {
			return false
		}
		bytes -= r.size
	}
	return len(rosters) > 0 && 0 <= nextID && nextID <= MaxItems
}

func (r *roster) sections(s *Sections) {
	Section(s, &r.ids)
	// Marks change, so the file and the index each have their own.
	marks := make([]uint64, len(r.removed))
	for i := range marks {
		marks[i] = r.removed[i].Load()
	}
	if Section(s, &marks); s.Loading() && len(marks) > 0 {
		r.removed = make([]atomic.Uint64, len(marks))
		for i, mark := range marks {
			r.removed[i].Store(mark)
		}
	}
}

// listPart lists only the items of an engine that is opaque, and on loading
// builds it again from them.
func (x *Index[T]) listPart(s *Sections, p *part[T]) {
	p.roster.sections(s)
	var measured Sections
	if s.saving != nil {
		p.engine.Sections(&measured)
	}
	rebuilt := errors.Is(measured.err, ErrOpaque)
	if Value(s, &rebuilt); rebuilt {
		x.listItems(s, p)
		return
	}
	p.engine.Sections(s)
	keeper, kept := p.engine.(Keeper[T])
	switch {
	case kept:
	case s.saving != nil:
		newSavedItems(p.size, p.item).Sections(s)
	case s.Loading():
		items := newSavedItems[T](0, nil)
		items.Sections(s)
		keeper = items
	}
	if s.Loading() {
		p.item = keeper.Item
	}
}

func (x *Index[T]) listItems(s *Sections, p *part[T]) {
	var items []T
	for position := 0; !s.Loading() && position < p.size; position++ {
		items = append(items, p.item(position))
	}
	if Items(s, &items); s.Loading() && s.err == nil {
		built, err := x.buildPart(context.Background(), items, p.roster)
		*p = built
		s.Fail(err)
	}
}

// verify checks all of the file that the index was loaded from, if any.
func (x *Index[T]) verify() error {
	if !x.guard.Active() {
		return nil
	}
	return x.guard.file.Verify()
}

func (p *part[T]) checkedItem(position int) (item T, err error) {
	defer Catch(&err)
	return p.item(position), nil
}

// searchChecked is search in a file that has unchecked blocks. It also checks
// the items that it finds, so that [Index.Item] never fails on them.
func (s *Searcher[T]) searchChecked(dst []Neighbor, query T, l *Limits) (all []Neighbor, err error) {
	const usualTouches = 8
	if err := s.index.guard.Spend(usualTouches); err != nil {
		return dst, err
	}
	defer Catch(&err)
	all = dst
	found, err := s.search(dst, query, l)
	for _, n := range found[len(dst):] {
		at, position, _ := s.seen.locate(n.ID)
		s.seen.parts[at].item(int(position))
	}
	return found, err
}
