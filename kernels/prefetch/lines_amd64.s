#include "textflag.h"

// func lines(start unsafe.Pointer, bytes uintptr)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ bytes+8(FP), CX
	LEAQ -1(AX)(CX*1), CX
	PREFETCHT0 (CX)

next:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	CMPQ AX, CX
	JLT  next
	RET

// func each(start unsafe.Pointer, size uintptr, places []uint32)
TEXT ·each(SB), NOSPLIT, $0-40
	MOVQ start+0(FP), AX
	MOVQ size+8(FP), BX
	MOVQ places_base+16(FP), SI
	MOVQ places_len+24(FP), CX

next:
	MOVL  (SI), DX
	IMULQ BX, DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ  $4, SI
	DECQ  CX
	JNZ   next
	RET
