package vector

import (
	"math"
	"unsafe"
)

// Slack is how many readable, finite values must follow the last one that a
// loop over columns is asked for: vectors are loaded whole.
const Slack = 32

// Mark sets bit i%8 of marks[i/8] for each of the first n values that is at
// most cut, and clears the others. It returns how many it set, the greatest of
// those values and the least of the rest. n is at least 1.
func Mark[F Float](values []F, n int, cut F, marks []byte) (count int, below, above F) {
	values, marks = values[:n+Slack], marks[:(n+7)/8]
	around := [2]F{F(math.Inf(-1)), F(math.Inf(1))}
	if useAVX2 {
		count = markAVX2(values, n, cut, marks, &around)
		return count, around[0], around[1]
	}
	// Each value can only move the end on its own side: 1 below the cut, 0 above.
	ends, signs := [2]F{-around[1], around[0]}, [2]F{-1, 1}
	clear(marks)
	for i, x := range values[:n] {
		var side byte
		if x <= cut {
			side = 1
		}
		marks[i/8] |= side << (i % 8)
		count += int(side)
		if x *= signs[side&1]; x > ends[side&1] {
			ends[side&1] = x
		}
	}
	return count, ends[1], -ends[0]
}

// Sift moves the count values that [Mark] marked to the front, and keeps the
// order on both sides. spare has room for [Slack] more than the unmarked ones.
func Sift[E Float | int32](values []E, marks []byte, count int, spare []uint64) {
	marks, spare = marks[:(len(values)+7)/8], spare[:len(values)-count+Slack]
	rest := unsafe.Slice((*E)(unsafe.Pointer(&spare[0])), len(spare))
	if useAVX2 {
		siftAVX2(values, marks, rest)
	} else {
		front, back := 0, 0
		for i, x := range values {
			bit := int(marks[i/8] >> (i % 8) & 1)
			values[front], rest[back] = x, x
			front += bit
			back += 1 - bit
		}
	}
	copy(values[count:], rest)
}

// Extent writes to box the least of the first n values of each column, and
// then the greatest. Columns start stride apart, and n is at least 1.
func Extent[F Float](columns []F, stride, n int, box []F) {
	dims := len(box) / 2
	columns = columns[:(dims-1)*stride+n+Slack]
	if useAVX2 {
		extentAVX2(columns, stride, n, box)
		return
	}
	for dim := range dims {
		column := columns[dim*stride:][:n]
		least, greatest := column[0], column[0]
		for _, x := range column {
			if x < least {
				least = x
			}
			if x > greatest {
				greatest = x
			}
		}
		box[dim], box[dims+dim] = least, greatest
	}
}

// Gaussian sums 2^(shift − scale·key) over the first n points of some columns,
// where key is the squared distance to query. No power may exceed 1000; those
// below −1022 may count as nothing. n is at least 1.
func Gaussian(columns []float64, stride, n int, query []float64, scale, shift float64) float64 {
	columns = columns[:(len(query)-1)*stride+n+Slack]
	if useAVX2 {
		return gaussianAVX2(columns, stride, n, query, scale, shift)
	}
	sum := 0.0
	for i := range n {
		key := 0.0
		for dim, q := range query {
			key = fold(Squares, key, q-columns[dim*stride+i])
		}
		sum += math.Exp2(shift - scale*key)
	}
	return sum
}
