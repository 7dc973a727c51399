package bounds

import "unsafe"

func as[To, From any](p *From) *To { return (*To)(unsafe.Pointer(p)) }

func siftAVX2[C Cell](t *Table[C], windows []Window[C], limit C, out []C, alive []uint32) {
	low, high, first := &t.Low[0], &t.High[0], unsafe.SliceData(windows)
	if IsByte[C]() {
		siftBytes(as[uint8](low), as[uint8](high), t.Rows, as[uint8](first), len(windows), uint8(limit), as[uint8](&out[0]), &alive[0])
	} else {
		siftFloats(as[float32](low), as[float32](high), t.Rows, as[float32](first), len(windows), float32(limit), as[float32](&out[0]), &alive[0])
	}
}

func (c *Candidates[C]) eliminateAVX2(row []C, w Window[C], limit C) (out int) {
	if IsByte[C]() {
		return eliminateBytes(as[uint8](&row[0]), uint8(w.Low), uint8(w.High), uint8(limit), as[uint8](&c.bounds[0]), &c.scores[0], &c.blocks[0], len(c.blocks), &c.least[0])
	}
	return eliminateFloats(as[float32](&row[0]), float32(w.Low), float32(w.High), float32(limit), as[float32](&c.bounds[0]), &c.scores[0], &c.blocks[0], len(c.blocks), &c.least[0])
}
