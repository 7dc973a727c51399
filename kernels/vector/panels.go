// A panel holds a few points transposed: 64 bytes of their first coordinates,
// then 64 of their second ones, and so on.

package vector

import (
	"slices"
	"unsafe"
)

const (
	// PanelSize is the number of float32 points in a panel.
	PanelSize = 16
	// Stage is how many coordinates [Partial] adds between looks at its bound.
	Stage = 8
	// BoxDims is the number of coordinates that [BoxKeys] measures.
	BoxDims = 8
	// TileRows is the number of rows that [Multiply] takes at once.
	TileRows = 6
)

// PanelWidth returns the number of points in a panel of F.
func PanelWidth[F Float]() int { return 64 / int(unsafe.Sizeof(F(0))) }

// Partial returns the place in list of the first panel with a point within
// bound, and writes that panel's keys; or it returns len(list). It leaves each
// panel once the partial keys of all its points have passed the bound. The
// length of query is a multiple of [Stage], and list names only panels that exist.
func Partial(norm Norm, panels []float32, list []int32, query []float32, bound float32, keys *[PanelSize]float32) int {
	if useAVX2 && len(list) > 0 {
		return partialAVX2(norm, panels, list, query, bound, keys)
	}
	for at, panel := range list {
		if partialPanel(norm, panels[int(panel)*PanelSize*len(query):], query, bound, keys) {
			return at
		}
	}
	return len(list)
}

func partialPanel(norm Norm, panel, query []float32, bound float32, keys *[PanelSize]float32) bool {
	clear(keys[:])
	for dim, q := range query {
		for lane, x := range (*[PanelSize]float32)(panel[dim*PanelSize:]) {
			keys[lane] = fold(norm, keys[lane], q-x)
		}
		if dim%Stage == Stage-1 && slices.Min(keys[:]) > bound {
			return false
		}
	}
	return true
}

// BoxKeys writes the sum of squares from query to each box. Boxes come in
// groups of eight: for each dimension, their low sides and then their high
// sides. The length of keys is a positive multiple of 8.
func BoxKeys(boxes []float32, query *[BoxDims]float32, keys []float32) {
	boxes = boxes[:2*BoxDims*len(keys)]
	if useAVX2 {
		boxKeysAVX2(boxes, query, keys)
		return
	}
	for i := range keys {
		sides, key := boxes[i/8*16*BoxDims+i%8:], float32(0)
		for dim, q := range query {
			key = fold(Squares, key, min(max(q, sides[16*dim]), sides[16*dim+8])-q)
		}
		keys[i] = key
	}
}

// A Product is [TileRows] rows, to be multiplied with panels.
type Product[F Float] struct {
	Rows         []F // Dims values each, starting Stride apart
	Dims, Stride int
	Thresholds   [TileRows]F
	Tile         [TileRows * PanelSize]F // the results: for each row, a panel's width
}

// Multiply adds to each point's start value its product with each row, panel by
// panel, until a result is at most its row's threshold. It returns that panel,
// whose results are then in Tile, or the number of panels.
func (p *Product[F]) Multiply(panels, starts []F) int {
	width := PanelWidth[F]()
	count := len(starts) / width
	panels, _ = panels[:len(starts)*p.Dims], p.Rows[(TileRows-1)*p.Stride+p.Dims-1]
	if useAVX2 && count > 0 {
		return multiplyAVX2(p, panels, starts, count)
	}
	for at := range count {
		if p.multiplyPanel(panels[at*width*p.Dims:], starts[at*width:][:width]) {
			return at
		}
	}
	return count
}

func (p *Product[F]) multiplyPanel(panel, starts []F) (within bool) {
	width := len(starts)
	for row, threshold := range p.Thresholds {
		values, sums := p.Rows[row*p.Stride:][:p.Dims], p.Tile[row*width:][:width]
		for lane := 0; lane < width; lane += 4 {
			a, b, c, d := starts[lane], starts[lane+1], starts[lane+2], starts[lane+3]
			for dim, x := range values {
				four := (*[4]F)(panel[dim*width+lane:])
				a, b, c, d = a+x*four[0], b+x*four[1], c+x*four[2], d+x*four[3]
			}
			sums[lane], sums[lane+1], sums[lane+2], sums[lane+3] = a, b, c, d
			within = within || min(a, b, c, d) <= threshold
		}
	}
	return within
}
