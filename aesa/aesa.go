// Package aesa holds the indexes that trade memory for the fewest distance
// evaluations: AESA and LAESA. Both are exact, for any metric; pass one to
// [search.Using].
//
// Once the query is known to be q from a pivot, an item that is x from that
// pivot is at least |q-x| from the query. AESA stores every distance, so each
// item that it measures is a pivot for all the rest. LAESA stores the distances
// to a few pivots only. Small whole distances take a byte each, others four.
//
// Vidal, "An algorithm for finding nearest neighbours in (approximately)
// constant average time", 1986. Micó, Oncina and Vidal, "A new version of the
// nearest-neighbour approximating and eliminating search algorithm", 1994.
package aesa

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/kernels/bounds"
	"github.com/fuzzy/fuzzy/search"
)

// DefaultMaxBytes is the size of the largest matrix, unless set otherwise: room
// for 65,536 items with small whole distances, or 32,768 with others.
const DefaultMaxBytes = 4 << 30

// ErrTooLarge is the error of building a matrix that would pass its limit.
var ErrTooLarge = errors.New("the matrix of distances is too large")

// AESA is the approximating and eliminating search algorithm. It measures every
// pair of items, so it repays only where queries outnumber the items.
type AESA struct {
	// Lazy fills each row of the matrix when a search first needs it, and
	// counts those evaluations to that search. Once MaxBytes are in use, items
	// with no row eliminate no others. A lazy index cannot be saved.
	Lazy bool
	// MaxBytes limits the matrix; 0 means DefaultMaxBytes.
	MaxBytes int64
	// Seed picks the random choices. It has no effect on the answers.
	Seed uint64
}

// openers is how many pivots are picked for searches to start with. While most
// items are candidates, the bounds say too little about which to take next.
const openers = 16

// Build implements [search.Structure].
func (a AESA) Build(ctx context.Context, space *search.Space) (search.Tree, []int32, error) {
	if a.MaxBytes <= 0 {
		a.MaxBytes = DefaultMaxBytes
	}
	if !a.Lazy {
		if err := fits[uint8](space.Len(), space.Len(), a.MaxBytes); err != nil {
			return nil, nil, err
		}
	}
	random := pivots.NewRand(a.Seed)
	survey := pivots.TakeSurvey(space, random)
	if !a.Lazy && !survey.Bytes {
		if err := fits[float32](space.Len(), space.Len(), a.MaxBytes); err != nil {
			return nil, nil, err
		}
	}
	order := foremost(pivots.Telling(space, random, openers), space.Len())
	space = space.Subset(order, space.Len())
	m := &matrix{table: table{rows: int32(len(order)), items: int32(len(order))}}
	if a.Lazy {
		m.lazy = &lazyRows{space: space.Lasting(), rows: make([]atomic.Pointer[pivots.Cells], len(order)), bytes: survey.Bytes}
		m.lazy.room.Store(a.MaxBytes)
		return m, order, nil
	}
	return m, order, m.Fill(space, survey,
		func(cells *[]uint8) error { return fillMatrix(ctx, cells, space, a.MaxBytes) },
		func(cells *[]float32) error { return fillMatrix(ctx, cells, space, a.MaxBytes) })
}

// foremost returns the numbers below n, starting with first.
func foremost(first []int32, n int) []int32 {
	taken := make([]bool, n)
	for _, item := range first {
		taken[item] = true
	}
	for item, isTaken := range taken {
		if !isTaken {
			first = append(first, int32(item))
		}
	}
	return first
}

func padded(items int) int { return bounds.Blocks(items) * bounds.Block }

func fits[C bounds.Cell](rows, items int, maxBytes int64) error {
	size := float64(rows) * float64(padded(items)) * float64(unsafe.Sizeof(C(0)))
	if size <= float64(min(maxBytes, math.MaxInt)) {
		return nil
	}
	const mebibyte = 1 << 20
	return fmt.Errorf("%w: %d items need %.1f MiB, and the limit is %.1f MiB; laesa and the trees need far less",
		ErrTooLarge, items, size/mebibyte, float64(maxBytes)/mebibyte)
}

// fillMatrix measures each pair once, in bands of rows that are mirrored while
// they are in the cache.
func fillMatrix[C bounds.Cell](ctx context.Context, cells *[]C, space *search.Space, maxBytes int64) error {
	const band = 64
	n, stride := space.Len(), padded(space.Len())
	if err := fits[C](n, n, maxBytes); err != nil {
		return err
	}
	all := pages.Make[C](n * stride)
	*cells = all
	return parallel.For(ctx, (n+band-1)/band, space.Threads, func(run *parallel.Run) error {
		row := make([]float32, n)
		for task := range run.All {
			start, end := task*band, min((task+1)*band, n)
			for i := start; i < end; i++ {
				space.Part(int32(i), search.Span{End: int32(i)}, row)
				pivots.Store(all[i*stride:], row[:i])
			}
			for j := range end {
				mirror := all[j*stride:][:end]
				for i := max(start, j+1); i < end; i++ {
					mirror[i] = all[i*stride+j]
				}
			}
		}
		return nil
	})
}

// A table has the distances from each of the first slots to every slot.
type table struct {
	pivots.Cells
	rows, items int32
}

func (t *table) Sections(s *search.Sections) {
	t.Cells.Sections(s)
	search.Value(s, &t.rows)
	search.Value(s, &t.items)
}

func (t *table) Check(space *search.Space) error {
	stride := padded(int(t.items))
	for pivot := range t.rows {
		if err := checkRow(space, pivot, t.Cells, int(pivot)*stride); err != nil {
			return err
		}
	}
	return nil
}

func checkRow(space *search.Space, pivot int32, cells pivots.Cells, start int) error {
	for slot, distance := range space.Row(pivot) {
		if slot != int(pivot) && !cells.Holds(start+slot, float64(distance)) {
			return fmt.Errorf("the distance from slot %d to slot %d is %v, which is not what is stored", pivot, slot, distance)
		}
	}
	return nil
}
