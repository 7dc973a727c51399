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
