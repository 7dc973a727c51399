// A plane is rows of cells that start stride apart, with a weight for each row
// and for each column. It has at least one row, and a multiple of four columns.

package vector

// SpreadPlane adds scale·down[i]·across[j] to the cell in row i and column j.
func SpreadPlane(cells []float64, stride int, down, across []float64, scale float64) {
	cells = cells[:(len(down)-1)*stride+len(across)]
	if useAVX2 {
		spreadPlaneAVX2(cells, stride, down, across, scale)
		return
	}
	for i, weight := range down {
		row, weight := cells[i*stride:][:len(across)], scale*weight
		for j, other := range across {
			row[j] += weight * other
		}
	}
}

// GatherPlane sums down[i]·across[j] times the cell in row i and column j.
func GatherPlane(cells []float64, stride int, down, across []float64) (total float64) {
	cells = cells[:(len(down)-1)*stride+len(across)]
	if useAVX2 {
		return gatherPlaneAVX2(cells, stride, down, across)
	}
	for i, weight := range down {
		sum := 0.0
		for j, cell := range cells[i*stride:][:len(across)] {
			sum += cell * across[j]
		}
		total += weight * sum
	}
	return total
}
