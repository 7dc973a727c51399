package gravity

import (
	"unsafe"

	"github.com/fuzzy/fuzzy/kernels"
)

// Lanes is the number of expansions in a batch.
const Lanes = 16

// A Row is one real number from each expansion of a batch. An expansion has a
// complex term for each order m from 0 and, within it, each degree n from m. A
// term takes two rows: its real part, then its imaginary part.
type Row = [Lanes]float64

// Gather puts each source in its lane of rows.
func Gather(rows []Row, sources *[Lanes][]complex128) { gather(kernels.Active(), rows, sources) }

func gather(tier kernels.Tier, rows []Row, sources *[Lanes][]complex128) {
	var four [4]*float64
	for lane, source := range sources {
		source = source[:len(rows)/2]
		if tier < kernels.AVX2 {
			for i, term := range source {
				rows[2*i][lane], rows[2*i+1][lane] = real(term), imag(term)
			}
		} else if four[lane%4] = (*float64)(unsafe.Pointer(&source[0])); lane%4 == 3 {
			gatherAVX2(&rows[0][lane-3], &four, len(source))
		}
	}
}

// Total adds all the expansions in rows to dst.
func Total(dst []complex128, rows []Row) { total(kernels.Active(), dst, rows) }

func total(tier kernels.Tier, dst []complex128, rows []Row) {
	if rows = rows[:2*len(dst)]; tier >= kernels.AVX2 {
		totalAVX2((*float64)(unsafe.Pointer(&dst[0])), &rows[0][0], len(dst))
		return
	}
	for i := range dst {
		var sum complex128
		for lane := range Lanes {
			sum += complex(rows[2*i][lane], rows[2*i+1][lane])
		}
		dst[i] += sum
	}
}

// A Turn rotates each lane's expansion about the z axis, and scales it.
type Turn struct{ Cos, Sin, Ratio, Factor Row }

// Twist multiplies each term of the given number of degrees by
// Factor·Ratioⁿ·(Cos + i·Sin)ᵐ.
func (t *Turn) Twist(rows []Row, degrees int) { t.twist(kernels.Active(), rows, degrees) }

func (t *Turn) twist(tier kernels.Tier, rows []Row, degrees int) {
	if rows = rows[:degrees*(degrees+1)]; tier >= kernels.AVX2 {
		twistAVX2(&rows[0][0], &t.Cos[0], degrees)
		return
	}
	for lane := range Lanes {
		ratio, first, at := t.Ratio[lane], complex(t.Factor[lane], 0), 0
		for m := range degrees {
			factor := first
			for range degrees - m {
				term := complex(rows[at][lane], rows[at+1][lane]) * factor
				rows[at][lane], rows[at+1][lane] = real(term), imag(term)
				factor, at = complex(real(factor)*ratio, imag(factor)*ratio), at+2
			}
			first *= complex(t.Cos[lane]*ratio, t.Sin[lane]*ratio)
		}
	}
}

// A Matrix is square and sparse, and the same for all lanes.
type Matrix struct {
	lengths []int32 // of each row
	offsets []int32 // of each entry's column, in bytes
	factors []float64
}

const rowBytes = 8 * Lanes

// NewMatrix returns the matrix with the given entries, which are not all zero.
func NewMatrix(size int, entry func(row, column int) float64) *Matrix {
	m := &Matrix{lengths: make([]int32, size)}
	for row := range size {
		for column := range size {
			if x := entry(row, column); x != 0 {
				m.offsets, m.factors = append(m.offsets, int32(column*rowBytes)), append(m.factors, x)
				m.lengths[row]++
			}
		}
	}
	return m
}

// Apply sets dst to the product of the matrix and src, which must not overlap it.
func (m *Matrix) Apply(dst, src []Row) { m.apply(kernels.Active(), dst, src) }

func (m *Matrix) apply(tier kernels.Tier, dst, src []Row) {
	if dst, src = dst[:len(m.lengths)], src[:len(m.lengths)]; tier >= kernels.AVX2 {
		applyAVX2(&dst[0][0], &src[0][0], &m.factors[0], &m.offsets[0], &m.lengths[0], len(dst))
		return
	}
	offsets, factors := m.offsets, m.factors
	for row, length := range m.lengths {
		for lane := 0; lane < Lanes; lane += 4 {
			var a, b, c, d float64
			for i, x := range factors[:length] {
				from := (*[4]float64)(src[uint32(offsets[i])/rowBytes][lane:])
				a, b, c, d = a+x*from[0], b+x*from[1], c+x*from[2], d+x*from[3]
			}
			*(*[4]float64)(dst[row][lane:]) = [4]float64{a, b, c, d}
		}
		offsets, factors = offsets[length:], factors[length:]
	}
}
