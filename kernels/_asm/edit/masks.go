package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// asciiMasks takes the letters apart into a plane for each of their bits. A
// code's mask is then the product of the planes or their complements.
func asciiMasks() {
	function("asciiMasks", "func(masks *uint64, letters *byte, present *uint64)",
		"asciiMasks writes four words to each of 128 rows of masks, from four words of",
		"letters and four that say which of those are present.")
	const planeCount, lowPlanes = 7, 3
	masks, letters, planes := param("masks"), param("letters"), AllocLocal(planeCount*halfSize)
	for block := range 8 {
		bytes := loadVector(Mem{Base: letters, Disp: 32 * block})
		for plane := planeCount - 1; plane >= 0; plane-- {
			bits := GP32()
			VPADDB(bytes, bytes, bytes)
			VPMOVMSKB(bytes, bits)
			MOVL(bits, planes.Offset(plane*halfSize+4*block))
		}
	}
	// split visits the rows that have each value in the planes from first up to end.
	var split func(rows VecVirtual, first, end, code int, visit func(int, VecVirtual))
	split = func(rows VecVirtual, first, end, code int, visit func(int, VecVirtual)) {
		if first == end {
			visit(code, rows)
			return
		}
		set := and(planes.Offset((end-1)*halfSize), rows)
		split(xor(set, rows), first, end-1, code, visit)
		split(set, first, end-1, code|1<<(end-1), visit)
	}
	present := loadVector(Mem{Base: param("present")})
	var lows [1 << lowPlanes]VecVirtual
	split(present, 0, lowPlanes, 0, func(code int, rows VecVirtual) { lows[code] = rows })
	split(present, lowPlanes, planeCount, 0, func(high int, rows VecVirtual) {
		for low := range lows {
			VMOVDQU(and(lows[low], rows), Mem{Base: masks, Disp: (high + low) * wordsSize})
		}
	})
	VZEROUPPER()
	RET()
}
