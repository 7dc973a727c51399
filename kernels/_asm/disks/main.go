// Command disks generates the AVX2 kernel of package kernels/disks.
package main

//go:generate go run . -out ../../disks/disks_amd64.s -stubs ../../disks/disks_amd64.go -pkg disks

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const side = 5

func main() {
	TEXT("withinAVX2", NOSPLIT, "func(block *float64, stride int, x, y, limit float64) uint64")
	Pragma("noescape")
	row, stride := Mem{Base: Load(Param("block"), GP64())}, Load(Param("stride"), GP64())
	SHLQ(U8(4), stride)
	broadcast := func(name string) reg.VecVirtual {
		v := YMM()
		address, _ := Param(name).Resolve()
		VBROADCASTSD(address.Addr, v)
		return v
	}
	centre, limit, set := broadcast("x"), broadcast("limit"), GP64()
	VUNPCKLPD(broadcast("y"), centre, centre)
	XORL(set.As32(), set.As32())
	for i := range side {
		// Pairs of points are loaded so that the sums come out in their order.
		even, odd, last := YMM(), YMM(), YMM()
		for k, v := range []reg.VecVirtual{even, odd} {
			VMOVUPD(row.Offset(16*k), v.AsX())
			VINSERTF128(U8(1), row.Offset(16*k+32), v, v)
		}
		VBROADCASTF128(row.Offset(64), last)
		for _, v := range []reg.VecVirtual{even, odd, last} {
			VSUBPD(centre, v, v)
			VMULPD(v, v, v)
		}
		for k, pair := range [][2]reg.VecVirtual{{even, odd}, {last, last}} {
			xs, ys, found := YMM(), YMM(), GP64()
			VUNPCKLPD(pair[1], pair[0], xs)
			VUNPCKHPD(pair[1], pair[0], ys)
			VADDPD(xs, ys, xs)
			VCMPPD(U8(1), limit, xs, xs) // less
			VMOVMSKPD(xs, found.As32())
			if k == 1 {
				ANDL(U8(1), found.As32())
			}
			SHLQ(U8(8*i+4*k), found)
			ORQ(found, set)
		}
		ADDQ(stride, row.Base)
	}
	Store(set, ReturnIndex(0))
	VZEROUPPER()
	RET()
	Generate()
}
