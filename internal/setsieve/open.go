package setsieve

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/search"
)

// Open is the method for sets whose queries may have any members. A query for
// less than MinScore is still exact, but scans.
type Open struct{ MinScore float64 }

type openEngine struct {
	members []uint64 // by rank
	slots   []uint32
	table   table
	index   index
}

// Build implements [search.Method].
func (m Open) Build(ctx context.Context, sets [][]uint64, _ int) (search.Engine[[]uint64], error) {
	total := 0
	for _, set := range sets {
		total += len(set)
	}
	coder := newCoder(new(stock), len(sets), total/2)
	for _, set := range sets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := coder.add(set); err != nil {
			return nil, err
		}
		coder.endSet(len(set))
	}
	e := &openEngine{slots: coder.numbers}
	ranks, ranked := coder.rank(1)
	e.members = pages.Make[uint64](ranked)
	for number, rank := range ranks {
		e.members[rank] = coder.members.at(uint32(number))
	}
	var err error
	if e.table, err = coder.table(ranks, ranked); err != nil {
		return nil, err
	}
	clear(e.slots)
	slotTable(e.slots).insertAll(e.members, 0)
	e.index = indexSets(choice{table: &e.table, all: true}, m.MinScore)
	return e, nil
}

func (e *openEngine) Sections(s *search.Sections) {
	search.Section(s, &e.members)
	search.Section(s, &e.slots)
	e.table.Sections(s)
	e.index.Sections(s)
}

func (e *openEngine) NewWalker() search.Walker[[]uint64] {
	return &openWalker{
		engine:  e,
		walker:  newWalker(&e.index, choice{table: &e.table, all: true}),
		scratch: scratch{dense: make([]uint64, e.table.universe)},
	}
}

// An openWalker codes a query of any members, known or not.
type openWalker struct {
	engine  *openEngine
	walker  walker
	scratch scratch
	ranks   []uint32
}

func (w *openWalker) Walk(members []uint64, c *search.Collector) error {
	e := w.engine
	memberAt := func(rank uint32) uint64 { return e.members[rank] }
	w.ranks = w.ranks[:0]
	strangers, allowed := 0, (1+c.Limit()*slack)*float64(len(members))
	for _, member := range members {
		if n, _, _ := slotTable(e.slots).find(member, memberAt); n > 0 {
			w.ranks = append(w.ranks, n-1)
		} else if strangers++; float64(strangers) > allowed {
			return nil
		}
	}
	w.scratch.mark(w.ranks)
	query := w.scratch.gather(len(members))
	w.walker.walk(query, w.scratch.dense, -1, c)
	w.scratch.erase(query)
	return nil
}
