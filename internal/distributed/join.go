// The fourth step compares the documents that meet in a task, in order, with the
// sieve. Greedy linkage cannot be finished here, as a neighbour may be dropped for
// a document in another task. But a document that is near one sure to be kept, or
// equal to any earlier one, is dropped whatever happens elsewhere. It is not
// indexed, so a group of near-copies mostly yields one link for each.

package distributed

import (
	"cmp"
	"context"
	"slices"

	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/search"
)

type joiner struct {
	*outbox
	ctx  context.Context
	held []candidate
	sets *setsieve.SparseSets // of held
	// live has the held documents that others may be duplicates of, and spent the rest.
	live, spent roster
	found       []search.Neighbor
}

// A roster is an index of held documents, in order.
type roster struct {
	index   *search.Index[int]
	numbers []int // in held, by id
}

func (j *joiner) take(_ kind, key int64, entries *cursor) error {
	for entries.more() {
		c := entries.candidate()
		if entries.damaged {
			return errDamaged
		}
		if key == heldKey {
			j.held = append(j.held, c)
		} else if j.sets != nil {
			if err := j.receive(&c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *joiner) end() error { return nil }

// endKey joins the held documents, once they are all here.
func (j *joiner) endKey() (err error) {
	if j.sets != nil || len(j.held) == 0 {
		return nil
	}
	slices.SortFunc(j.held, func(a, b candidate) int { return cmp.Compare(a.row, b.row) })
	sets := make([]setsieve.Sparse, len(j.held))
	for i := range j.held {
		sets[i], j.held[i].set = j.held[i].set, setsieve.Sparse{}
	}
	if j.sets, err = setsieve.CloseSparse(sets, j.job.Threshold); err != nil {
		return err
	}
	if j.live.index, err = j.build(nil); err != nil {
		return err
	}
	for number := range j.held {
		live, err := j.judge(&j.held[number], number, 0)
		if err == nil && live {
			j.live.numbers = append(j.live.numbers, number)
			_, err = j.live.index.Add(j.ctx, number)
		} else {
			j.spent.numbers = append(j.spent.numbers, number)
		}
		if err != nil {
			return err
		}
	}
	for number := range j.held {
		if c := &j.held[number]; c.is(hasCopies) && !c.is(kept) && j.job.greedy() {
			if _, err := j.judge(c, number, c.row); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *joiner) build(numbers []int) (*search.Index[int], error) {
	return search.Build(j.ctx, numbers, j.sets, search.Options{Threads: 1})
}

// search yields the documents of r that are like a set, the most similar first.
func (j *joiner) search(r roster, number int, visit func(c *candidate, score float64) (more bool)) (err error) {
	j.found, err = r.index.Search(j.found[:0], number, search.AtLeast(j.job.Threshold))
	for _, n := range j.found {
		if !visit(&j.held[r.numbers[n.ID]], -n.Distance) {
			break
		}
	}
	return err
}

// judge links c to the live documents, from row first on, that it may be a
// duplicate of. It reports whether others may be duplicates of c.
func (j *joiner) judge(c *candidate, number int, first place) (live bool, err error) {
	if c.row < j.job.firstInput {
		c.roles |= kept
		return true, nil
	}
	alone, dropped := true, false
	err = j.search(j.live, number, func(other *candidate, score float64) bool {
		if other.row >= first {
			j.link(c, other, score)
		}
		if other.row > c.row || j.job.Pairs {
			return true
		}
		alone, dropped = false, dropped || other.is(kept) || score == 1
		return !other.is(kept) // no worse link can be the best
	})
	c.roles.set(kept, alone && c.is(meetsAllEarlier))
	return !dropped && !j.job.hasReference(), err
}

// receive links a guest to the held documents, and those to it.
func (j *joiner) receive(c *candidate) error {
	number := j.sets.Visit(c.set)
	live, err := j.judge(c, number, 0)
	if err != nil || !live {
		return err
	}
	linkBack := func(other *candidate, score float64) bool {
		j.link(other, c, score)
		return true
	}
	if j.spent.index == nil {
		if j.spent.index, err = j.build(j.spent.numbers); err != nil {
			return err
		}
	}
	if !j.job.hasReference() {
		for _, n := range j.found {
			linkBack(&j.held[j.live.numbers[n.ID]], -n.Distance)
		}
	}
	return j.search(j.spent, number, linkBack)
}

// link sends word that to may be a duplicate of from, unless it cannot be.
func (j *joiner) link(to, from *candidate, score float64) {
	l := link{to.document, from.document, score}
	switch {
	case to.is(guest) && from.is(guest), from.row > to.row && !to.is(hasCopies):
	case j.job.Pairs:
		j.sendToPrint(sureLinks, link{l.from, l.to, score})
	case from.is(kept) && (!to.is(travelled) || j.job.hasReference()):
		j.sendToPrint(sureLinks, l)
	default:
		j.send(envelope{doubtfulLinks, settlingPart, l.settlingKey()}, j.entry().link(l))
	}
}
