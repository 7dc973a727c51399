package fst

import "slices"

// A table is the edit table between a query and a path through the trie, for
// the diagonals within radius. Row j belongs to the path's first j letters, and
// is overwritten when the walk turns back and takes another.
type table struct {
	query  []rune
	radius int
	swaps  bool
	path   []rune
	cells  []int32 // a row is its diagonals, between two cells that are too far
}

func (t *table) width() int { return 2*t.radius + 3 }

func (t *table) tooFar() int32 { return int32(t.radius + 1) }

// row returns row j, where the query's first i letters are at i-j+radius+1.
func (t *table) row(j int) []int32 { return t.cells[j*t.width():][:t.width()] }

func (t *table) start(radius int) {
	t.radius = radius
	t.cells = slices.Grow(t.cells[:0], t.width())[:t.width()]
	for k := range t.cells {
		t.cells[k] = t.tooFar()
		if i := k - radius - 1; 0 <= i && i <= min(radius, len(t.query)) {
			t.cells[k] = int32(i)
		}
	}
}

// whole returns the distance from the whole query to the path's first j letters.
func (t *table) whole(j int) int32 {
	if k := len(t.query) - j + t.radius + 1; 0 <= k && k < t.width() {
		return t.row(j)[k]
	}
	return t.tooFar()
}

// extend makes letter the path's j-th, from 1, and returns the least cell of
// its row. No later row has a lesser one.
func (t *table) extend(j int, letter rune) (least int32) {
	t.path = append(t.path[:j-1], letter)
	t.cells = slices.Grow(t.cells[:j*t.width()], t.width())[:(j+1)*t.width()]
	above, row := t.row(j-1), t.row(j)
	least = t.tooFar()
	for k := range row {
		cell := t.tooFar()
		switch i := j + k - t.radius - 1; {
		case k == 0 || k == len(row)-1 || i < 0 || i > len(t.query):
		case i == 0:
			cell = int32(j)
		case t.query[i-1] == letter:
			cell = above[k]
		default:
			cell = 1 + min(above[k], above[k+1], row[k-1])
			if t.swaps && i > 1 && j > 1 && t.query[i-2] == letter && t.query[i-1] == t.path[j-2] {
				cell = min(cell, 1+t.row(j - 2)[k])
			}
		}
		row[k], least = cell, min(least, cell)
	}
	return least
}
