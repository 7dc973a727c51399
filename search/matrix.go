package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
)

// A Cell is a type that a [Matrix] can hold.
type Cell interface {
	uint8 | uint16 | uint32 | int32 | float32 | float64
}

// MaxMatrixBytes is the size of the largest matrix that [Matrix] allocates.
const MaxMatrixBytes = 64 << 30

// Matrix returns the distance from every row to every column, computed on all
// threads: that from rows[i] to columns[j] is at i*len(columns)+j. It reuses
// dst, which may be nil, if that has room.
//
// Integer cells need a measure of whole numbers. They hold their greatest value
// for any distance beyond it, infinite ones too.
//
// Where only close pairs matter, [Index.Batch] needs far less memory and time.
func Matrix[C Cell, T any](ctx context.Context, dst []C, rows, columns []T, measure Measure[T], options Options) ([]C, error) {
	_, whole := greatestCell[C]()
	if whole && !measure.Traits().Whole {
		return nil, errors.New("the distances are not whole numbers; use a matrix of float32 or float64")
	}
	return fillMatrix(ctx, dst, rows, columns, measure, options, func(row []C, r *matrixRow[T], slots []int32) {
		if distances, ok := r.inBytes(); ok {
			gather(row, distances, slots)
		} else if whole {
			gatherWhole(row, r.inFloats(), slots)
		} else {
			gather(row, r.inFloats(), slots)
		}
	})
}

// ScoreMatrix is [Matrix] for a similarity score: the cells hold the scores,
// where Matrix would hold minus the scores.
func ScoreMatrix[C float32 | float64, T any](ctx context.Context, dst []C, rows, columns []T, score Measure[T], options Options) ([]C, error) {
	return fillMatrix(ctx, dst, rows, columns, score, options, func(row []C, r *matrixRow[T], slots []int32) {
		distances, row := r.inFloats(), row[:len(slots)]
		for j, slot := range slots {
			row[j] = C(0 - distances[slot])
		}
	})
}

// ByteProbe is a [Probe] that can give a [Matrix] small distances faster.
type ByteProbe interface {
	// ByteDistances is [BulkProbe.Distances] in bytes. It reports false if some
	// might not fit, and may do so for any other reason.
	ByteDistances(span Span, out []byte) bool
}

// A matrixRow measures one query against every slot.
type matrixRow[T any] struct {
	probe  Probe[T]
	all    Span
	bytes  []byte
	floats []float64
}

func (r *matrixRow[T]) inBytes() ([]byte, bool) {
	probe, ok := r.probe.(ByteProbe)
	return r.bytes, ok && probe.ByteDistances(r.all, r.bytes)
}

func (r *matrixRow[T]) inFloats() []float64 {
	Distances(r.probe, r.all, r.floats)
	return r.floats
}

func gather[C, D Cell](row []C, distances []D, slots []int32) {
	row, at := row[:len(slots)], 0
	for ; at+8 <= len(slots); at += 8 {
		to, from := (*[8]C)(row[at:at+8]), (*[8]int32)(slots[at:at+8])
		to[0], to[1], to[2], to[3] = C(distances[from[0]]), C(distances[from[1]]), C(distances[from[2]]), C(distances[from[3]])
		to[4], to[5], to[6], to[7] = C(distances[from[4]]), C(distances[from[5]]), C(distances[from[6]]), C(distances[from[7]])
	}
	for ; at < len(slots); at++ {
		row[at] = C(distances[slots[at]])
	}
}

func gatherWhole[C Cell](row []C, distances []float64, slots []int32) {
	greatest, _ := greatestCell[C]()
	row = row[:len(slots)]
	for j, slot := range slots {
		distance := distances[slot]
		if distance > greatest {
			distance = greatest
		}
		row[j] = C(distance)
	}
}

func greatestCell[C Cell]() (greatest float64, whole bool) {
	switch any(C(0)).(type) {
	case uint8:
		return math.MaxUint8, true
	case uint16:
		return math.MaxUint16, true
	case uint32:
		return math.MaxUint32, true
	case int32:
		return math.MaxInt32, true
	}
	return math.Inf(1), false
}

// fillMatrix measures each row against the packed columns. write fills a row,
// whose j-th column is in slots[j].
func fillMatrix[C Cell, T any](ctx context.Context, dst []C, rows, columns []T, measure Measure[T], options Options,
	write func(row []C, r *matrixRow[T], slots []int32),
) ([]C, error) {
	width := len(columns)
	if width > MaxItems {
		return nil, errTooMany(width)
	}
	dst, err := sizeMatrix(dst, len(rows), width)
	if err != nil || len(dst) == 0 {
		return dst, err
	}
	store, slots := packColumns(columns, measure)
	workers := make([]matrixRow[T], parallel.Threads(options.Threads))
	err = parallel.For(ctx, len(rows), len(workers), func(run *parallel.Run) error {
		w := &workers[run.Worker]
		if w.probe == nil {
			*w = matrixRow[T]{store.NewProbe(), Span{0, int32(width)}, make([]byte, width), make([]float64, width)}
		}
		for i := range run.All {
			w.probe.Reset(rows[i])
			write(dst[i*width:][:width], w, slots)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return dst, nil
}

func sizeMatrix[C Cell](dst []C, rows, columns int) ([]C, error) {
	var cell C
	cells := float64(rows) * float64(columns)
	if cells <= float64(cap(dst)) {
		return dst[:rows*columns], nil
	}
	if size := cells * float64(unsafe.Sizeof(cell)); size > MaxMatrixBytes {
		return nil, fmt.Errorf("a matrix of %d by %d takes %.0f GB; search for the close pairs instead, or take some rows at a time",
			rows, columns, size/1e9)
	}
	return pages.Make[C](rows * columns), nil
}

// packColumns returns the columns as the measure likes them best, and the slot
// of each.
func packColumns[T any](columns []T, measure Measure[T]) (Store[T], []int32) {
	slots := make([]int32, len(columns))
	if arranger, ok := measure.(Arranger[T]); ok {
		order := arranger.Arrange(columns)
		for slot, position := range order {
			slots[position] = int32(slot)
		}
		return measure.Pack(Reorder(columns, order)), slots
	}
	for j := range slots {
		slots[j] = int32(j)
	}
	return measure.Pack(columns), slots
}
