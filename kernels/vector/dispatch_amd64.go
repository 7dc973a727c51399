package vector

import "unsafe"

// The functions here pick the assembly for a type of coordinate and a norm.

func first32[F Float](s []F) *float32 { return (*float32)(unsafe.Pointer(unsafe.SliceData(s))) }
func first64[F Float](s []F) *float64 { return (*float64)(unsafe.Pointer(unsafe.SliceData(s))) }

func keysAVX2[F Float](norm Norm, query, rows []F, bound float64, out []float64) {
	switch single := IsSingle[F](); {
	case single && norm == Squares:
		keysSquares32(first32(query), first32(rows), len(query), bound, &out[0], len(out))
	case single && norm == Absolutes:
		keysAbsolutes32(first32(query), first32(rows), len(query), bound, &out[0], len(out))
	case single:
		keysGreatest32(first32(query), first32(rows), len(query), bound, &out[0], len(out))
	case norm == Squares:
		keysSquares64(first64(query), first64(rows), len(query), bound, &out[0], len(out))
	case norm == Absolutes:
		keysAbsolutes64(first64(query), first64(rows), len(query), bound, &out[0], len(out))
	default:
		keysGreatest64(first64(query), first64(rows), len(query), bound, &out[0], len(out))
	}
}

func descendAVX2[F Float](norm Norm, state *descent[F], bound Rank) int {
	walk := (*byte)(unsafe.Pointer(state))
	switch single := IsSingle[F](); {
	case single && norm == Squares:
		return descendSquares32(walk, uint32(bound))
	case single && norm == Absolutes:
		return descendAbsolutes32(walk, uint32(bound))
	case single:
		return descendGreatest32(walk, uint32(bound))
	case norm == Squares:
		return descendSquares64(walk, uint32(bound))
	case norm == Absolutes:
		return descendAbsolutes64(walk, uint32(bound))
	}
	return descendGreatest64(walk, uint32(bound))
}

func markAVX2[F Float](values []F, n int, cut F, marks []byte, around *[2]F) int {
	if IsSingle[F]() {
		return mark32(first32(values), n, float32(cut), &marks[0], (*[2]float32)(unsafe.Pointer(around)))
	}
	return mark64(first64(values), n, float64(cut), &marks[0], (*[2]float64)(unsafe.Pointer(around)))
}

func siftAVX2[E Float | int32](values []E, marks []byte, spare []E) {
	from, to := unsafe.Pointer(&values[0]), unsafe.Pointer(&spare[0])
	if unsafe.Sizeof(values[0]) == 4 {
		sift32((*uint32)(from), len(values), &marks[0], (*uint32)(to))
	} else {
		sift64((*uint64)(from), len(values), &marks[0], (*uint64)(to))
	}
}

func extentAVX2[F Float](columns []F, stride, n int, box []F) {
	if IsSingle[F]() {
		extent32(first32(columns), stride, len(box)/2, n, first32(box))
	} else {
		extent64(first64(columns), stride, len(box)/2, n, first64(box))
	}
}

func gaussianAVX2(columns []float64, stride, n int, query []float64, scale, shift float64) float64 {
	return gaussian(&columns[0], stride, len(query), n, &query[0], scale, shift)
}

func partialAVX2(norm Norm, panels []float32, list []int32, query []float32, bound float32, keys *[PanelSize]float32) int {
	switch norm {
	case Squares:
		return partialSquares(&panels[0], len(query), &list[0], len(list), &query[0], bound, keys)
	case Absolutes:
		return partialAbsolutes(&panels[0], len(query), &list[0], len(list), &query[0], bound, keys)
	}
	return partialGreatest(&panels[0], len(query), &list[0], len(list), &query[0], bound, keys)
}

func boxKeysAVX2(boxes []float32, query *[BoxDims]float32, keys []float32) {
	boxKeys(&boxes[0], len(keys)/8, query, &keys[0])
}

func multiplyAVX2[F Float](p *Product[F], panels, starts []F, count int) int {
	if IsSingle[F]() {
		return multiply32(first32(panels), first32(starts), count, p.Dims, first32(p.Rows), p.Stride, first32(p.Thresholds[:]), first32(p.Tile[:]))
	}
	return multiply64(first64(panels), first64(starts), count, p.Dims, first64(p.Rows), p.Stride, first64(p.Thresholds[:]), first64(p.Tile[:]))
}

func overlappingAVX2[F Float](pages []F, refs, list []int32, box []F, out []int32) int {
	if IsSingle[F]() {
		return overlapping32(first32(pages), &refs[0], len(box)/2, &list[0], len(list), first32(box), &out[0])
	}
	return overlapping64(first64(pages), &refs[0], len(box)/2, &list[0], len(list), first64(box), &out[0])
}

func leastGrowthAVX2[F Float](page, box []F, pad F, growths *[PageSize]F) (lanes int) {
	if IsSingle[F]() {
		return leastGrowth32(first32(page), len(box)/2, first32(box), float32(pad), first32(growths[:]))
	}
	return leastGrowth64(first64(page), len(box)/2, first64(box), float64(pad), first64(growths[:]))
}

func overlapGrowthAVX2[F Float](page, box []F, lane int) F {
	if IsSingle[F]() {
		return F(overlapGrowth32(first32(page), len(box)/2, first32(box), lane))
	}
	return F(overlapGrowth64(first64(page), len(box)/2, first64(box), lane))
}

func pageExtentAVX2[F Float](page, box []F) {
	if IsSingle[F]() {
		pageExtent32(first32(page), len(box)/2, first32(box))
	} else {
		pageExtent64(first64(page), len(box)/2, first64(box))
	}
}

func sortPageAVX2(keys, order *[PageSize + 1]int32) { sortPage(keys, order) }

func spreadPlaneAVX2(cells []float64, stride int, down, across []float64, scale float64) {
	spreadPlane(&cells[0], stride, &down[0], len(down), &across[0], len(across), scale)
}

func gatherPlaneAVX2(cells []float64, stride int, down, across []float64) float64 {
	return gatherPlane(&cells[0], stride, &down[0], len(down), &across[0], len(across))
}

func placeAVX2[E, F Float](dst []E, row []F, scale float64, centre []float64) {
	switch single := IsSingle[F](); {
	case single && IsSingle[E]():
		place32From32(first32(dst), first32(row), &centre[0], len(row), scale)
	case single:
		place64From32(first64(dst), first32(row), &centre[0], len(row), scale)
	case IsSingle[E]():
		place32From64(first32(dst), first64(row), &centre[0], len(row), scale)
	default:
		place64From64(first64(dst), first64(row), &centre[0], len(row), scale)
	}
}

func accumulateAVX2[F Float](sums []float64, row []F, scale float64) {
	if IsSingle[F]() {
		accumulate32(&sums[0], first32(row), len(row), scale)
	} else {
		accumulate64(&sums[0], first64(row), len(row), scale)
	}
}

func divideAVX2[F Float](dst []float64, row []F, by float64) {
	if IsSingle[F]() {
		divide32(&dst[0], first32(row), len(row), by)
	} else {
		divide64(&dst[0], first64(row), len(row), by)
	}
}

func reflectAVX2(row, v, w, u, p []float64, vi, wi, ui float64) float64 {
	return reflectRow(&row[0], &v[0], &w[0], &u[0], &p[0], len(row), vi, wi, ui)
}
