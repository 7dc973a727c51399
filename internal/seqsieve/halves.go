// Two sequences one edit apart share their first half or their last. So a group
// is split twice, once by each half, and each part again by the halves of what
// is left, until it is small enough to compare all pairs. An abundant amplicon
// with thousands of variants thus costs n log n, not n².

package seqsieve

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// oneEditApart calls link, perhaps more than once and on several goroutines, for
// each pair of items that one edit turns into each other. No two are equal.
func oneEditApart(ctx context.Context, items []string, threads int, link func(a, b int)) error {
	byLength := map[int][]uint64{}
	for i, item := range items {
		byLength[len(item)] = append(byLength[len(item)], uint64(i))
	}
	lengths := slices.SortedFunc(maps.Keys(byLength), func(a, b int) int { return cmp.Compare(len(byLength[b]), len(byLength[a])) })
	return parallel.For(ctx, len(lengths), threads, func(run *parallel.Run) error {
		for i := range run.All {
			h := halver{items, lengths[i], link}
			h.join(slices.Concat(byLength[h.length], byLength[h.length+1]), 0, h.length)
		}
		return nil
	})
}

// A halver joins the items of one length with each other, and with those that
// are one letter longer.
type halver struct {
	items  []string
	length int
	link   func(a, b int)
}

// join links the pairs whose edit is between from and to in the shorter item.
// A member of group is an item's position, below 32 bits of scratch space.
func (h *halver) join(group []uint64, from, to int) {
	if len(group) <= 3 || to-from <= 1 {
		h.compareAll(group)
		return
	}
	middle := (from + to) / 2
	h.split(group, middle, to, func(item string) string { return item[from:middle] })
	h.split(group, from, middle, func(item string) string { return item[len(item)-h.length:][middle:to] })
}

// split joins, between from and to, each part of group that has an equal half.
func (h *halver) split(group []uint64, from, to int, half func(item string) string) {
	for i, member := range group {
		group[i] = xxh3.HashString(half(h.items[uint32(member)]))<<32 | uint64(uint32(member))
	}
	slices.Sort(group)
	for len(group) > 0 {
		size := 1
		for size < len(group) && group[size]>>32 == group[0]>>32 {
			size++
		}
		if size > 1 {
			h.join(group[:size], from, to)
		}
		group = group[size:]
	}
}

func (h *halver) compareAll(group []uint64) {
	for i, first := range group {
		for _, second := range group[:i] {
			a, b := h.items[uint32(first)], h.items[uint32(second)]
			if min(len(a), len(b)) == h.length && edit.LevenshteinCodes(Bytes(a), Bytes(b), 1) <= 1 {
				h.link(int(uint32(first)), int(uint32(second)))
			}
		}
	}
}
