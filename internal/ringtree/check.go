package ringtree

import (
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

func (t *tree) Check(space *search.Space) error {
	check := checker[float32]{t, t.Floats, space}.node
	if len(t.Bytes) > 0 {
		check = checker[uint8]{t, t.Bytes, space}.node
	}
	slots, err := check(0, nil)
	if slices.Sort(slots); err == nil && (len(slots) != space.Len() || len(slices.Compact(slots)) != space.Len()) {
		return fmt.Errorf("the tree does not hold each of its %d slots once", space.Len())
	}
	return err
}

type checker[C bounds.Cell] struct {
	*tree
	cells []C
	space *search.Space
}

// node checks a subtree, given the pivots above it, and returns its slots.
func (c checker[C]) node(at int32, above []int32) (slots []int32, err error) {
	n := &c.nodes[at]
	slots = slotsOf(n.own)
	above = slices.Concat(above, slots)
	columns := append(slotsOf(spanOf(0, int(n.globals))), c.columns[n.columns.Start:n.columns.End]...)
	for _, pivot := range columns {
		if !slices.Contains(above, pivot) {
			return nil, fmt.Errorf("node %d uses pivot %d, which is not on its path", at, pivot)
		}
	}
	for row := range n.rows.Len() {
		held := []int32{n.rows.Start + int32(row)}
		if n.kind != Leaf {
			if held, err = c.node(held[0], above); err != nil {
				return nil, err
			}
		}
		slots = append(slots, held...)
		if n.kind == Cells && columns[row] >= n.own.Start {
			held = append(held, columns[row])
		}
		if err := c.row(n, row, columns, held); err != nil {
			return nil, fmt.Errorf("node %d, child %d: %w", at, row, err)
		}
	}
	for _, pivot := range slotsOf(n.own) {
		for _, slot := range slots {
			if !pivots.Holds(0, c.reaches[pivot], c.space.Distance(pivot, slot)) {
				return nil, fmt.Errorf("node %d: slot %d lies beyond the reach of pivot %d", at, slot, pivot)
			}
		}
	}
	return slots, nil
}

func (c checker[C]) row(n *node, row int, columns, held []int32) error {
	table := tableOf(n, c.cells)
	for j, pivot := range columns {
		low, high := ringOf(n, table, j, row)
		for _, slot := range held {
			distance := c.space.Distance(pivot, slot)
			if !pivots.Holds(low, high, distance) {
				return fmt.Errorf("slot %d is %v from pivot %d, outside its ring from %v to %v", slot, distance, pivot, low, high)
			}
			if _, widened := search.Widen(distance); n.kind == Cells && c.space.Distance(columns[row], slot) > widened {
				return fmt.Errorf("slot %d is nearer to pivot %d than to its own", slot, pivot)
			}
		}
	}
	return nil
}

func slotsOf(span search.Span) []int32 {
	slots := make([]int32, span.Len())
	for i := range slots {
		slots[i] = span.Start + int32(i)
	}
	return slots
}
