package vector

// PlainDims is the most coordinates that [Key] simply folds from first to last.
const PlainDims = 3

// Key returns the key between two points of one length. It is exact if it is
// at most bound, and otherwise some value above bound. Under [Greatest], a NaN
// coordinate may go unnoticed.
func Key[F Float](norm Norm, a, b []F, bound float64) float64 {
	b = b[:len(a)]
	if len(a) <= PlainDims {
		return foldEach(norm, 0, a, b)
	}
	var out [1]float64
	Keys(norm, a, b, bound, out[:])
	return out[0]
}

// Keys writes to out[i] the [Key] between query and the i-th of rows, which
// lie end to end.
func Keys[F Float](norm Norm, query, rows []F, bound float64, out []float64) {
	dims := len(query)
	rows = rows[:dims*len(out)]
	if useAVX2 && len(rows) > 0 {
		keysAVX2(norm, query, rows, bound, out)
		return
	}
	for i := range out {
		out[i] = portableKey(norm, query, rows[i*dims:][:dims], bound)
	}
}

func foldEach[F Float](norm Norm, key float64, a, b []F) float64 {
	for i, x := range a {
		key = fold(norm, key, float64(x)-float64(b[i]))
	}
	return key
}

// portableKey keeps sixteen sums, as four registers of four lanes do.
func portableKey[F Float](norm Norm, a, b []F, bound float64) float64 {
	var sums [16]float64
	i := 0
	for ; i+16 <= len(a); i += 16 {
		foldLanes(norm, sums[:], a[i:], b[i:])
		if i%64 == 48 {
			if key := joinLanes(norm, &sums); key > bound {
				return key
			}
		}
	}
	for ; i+4 <= len(a); i += 4 {
		foldLanes(norm, sums[:4], a[i:], b[i:])
	}
	return foldEach(norm, joinLanes(norm, &sums), a[i:], b[i:])
}

func foldLanes[F Float](norm Norm, sums []float64, a, b []F) {
	a, b = a[:len(sums)], b[:len(sums)]
	for lane, sum := range sums {
		sums[lane] = fold(norm, sum, float64(a[lane])-float64(b[lane]))
	}
}

// join merges two partial keys.
func join(norm Norm, a, b float64) float64 {
	if norm == Greatest {
		return max(a, b)
	}
	return a + b
}

func joinLanes(norm Norm, sums *[16]float64) float64 {
	lane := func(i int) float64 {
		return join(norm, join(norm, sums[i], sums[i+4]), join(norm, sums[i+8], sums[i+12]))
	}
	return join(norm, join(norm, lane(0), lane(2)), join(norm, lane(1), lane(3)))
}
