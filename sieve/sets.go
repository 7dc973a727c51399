package sieve

import (
	"context"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/search"
)

// SetOptions configure [Sets]. The zero value serves every query.
type SetOptions struct {
	// MinScore is the least similarity that queries will ask for. Stating it
	// makes the index smaller; a query for less is still exact, but scans.
	MinScore float64
}

// Sets is the method for sets under metrics.Jaccard, so a distance is minus the
// similarity. A set's members are distinct, and may come in any order. To find
// the similar pairs among sets that are all known, [SetBatch] costs less.
func Sets(options SetOptions) search.Method[[]uint64] { return setMethod(options) }

type setMethod SetOptions

type setEngine struct {
	members []uint64 // by rank
	slots   []uint32
	table   setTable
	index   setIndex
}

// setSavedTagShift is part of the saved layout.
const setSavedTagShift = 16

func (e *setEngine) ranks() setSlots { return setSlots{e.slots, setSavedTagShift} }

func (m setMethod) Build(ctx context.Context, sets [][]uint64, _ int) (search.Engine[[]uint64], error) {
	total := 0
	for _, set := range sets {
		total += len(set)
	}
	coder := newSetCoder(new(setStock), len(sets), total/2)
	for _, set := range sets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := coder.add(set); err != nil {
			return nil, err
		}
		coder.endSet(len(set))
	}
	e := &setEngine{slots: coder.numbers.slots}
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
	e.ranks().insertAll(e.members, 0)
	e.index = indexSets(setChoice{table: &e.table, all: true}, m.MinScore)
	return e, nil
}

func (e *setEngine) Sections(s *search.Sections) {
	search.Section(s, &e.members)
	search.Section(s, &e.slots)
	e.table.Sections(s)
	e.index.Sections(s)
}

func (e *setEngine) NewWalker() search.Walker[[]uint64] {
	return &openSetWalker{
		engine:  e,
		walker:  newSetWalker(&e.index, setChoice{table: &e.table, all: true}),
		scratch: setScratch{dense: make([]uint64, e.table.universe)},
	}
}

// An openSetWalker codes a query of any members, known or not.
type openSetWalker struct {
	engine  *setEngine
	walker  setWalker
	scratch setScratch
	ranks   []uint32
}

func (w *openSetWalker) Walk(members []uint64, c *search.Collector) error {
	e := w.engine
	memberAt := func(rank uint32) uint64 { return e.members[rank] }
	w.ranks = w.ranks[:0]
	strangers, allowed := 0, (1+c.Limit()*setSlack)*float64(len(members))
	for _, member := range members {
		if n, _, _ := e.ranks().find(member, memberAt); n > 0 {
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
