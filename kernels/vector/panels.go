// A panel holds a few points transposed: 64 bytes of their first coordinates,
// then 64 of their second ones, and so on.

package vector

import "unsafe"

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
	for dim := 0; dim < len(query); dim += Stage {
		values, qs, within := (*[Stage * PanelSize]float32)(panel[dim*PanelSize:]), (*[Stage]float32)(query[dim:]), false
		for lane := 0; lane < PanelSize; lane += 4 {
			a, b, c, d := keys[lane], keys[lane+1], keys[lane+2], keys[lane+3]
			for i, q := range qs {
				x := (*[4]float32)(values[i*PanelSize+lane:])
				if norm == Squares {
					a, b, c, d = a+(q-x[0])*(q-x[0]), b+(q-x[1])*(q-x[1]), c+(q-x[2])*(q-x[2]), d+(q-x[3])*(q-x[3])
				} else {
					a, b, c, d = fold(norm, a, q-x[0]), fold(norm, b, q-x[1]), fold(norm, c, q-x[2]), fold(norm, d, q-x[3])
				}
			}
			keys[lane], keys[lane+1], keys[lane+2], keys[lane+3] = a, b, c, d
			within = within || a <= bound || b <= bound || c <= bound || d <= bound
		}
		if !within {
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

// multiplyPanel takes eight points at a time, whose sums stay in registers.
func (p *Product[F]) multiplyPanel(panel, starts []F) (within bool) {
	width := len(starts)
	for row, threshold := range p.Thresholds {
		values := p.Rows[row*p.Stride:][:p.Dims]
		for lane := 0; lane < width; lane += 8 {
			s, at := (*[8]F)(starts[lane:]), lane
			a, b, c, d, e, f, g, h := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for _, x := range values {
				y := (*[8]F)(panel[at : at+8 : at+8])
				a, b, c, d, e, f, g, h = a+x*y[0], b+x*y[1], c+x*y[2], d+x*y[3], e+x*y[4], f+x*y[5], g+x*y[6], h+x*y[7]
				at += width
			}
			s = (*[8]F)(p.Tile[row*width+lane:])
			s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = a, b, c, d, e, f, g, h
			for _, sum := range s {
				within = within || sum <= threshold
			}
		}
	}
	return within
}
