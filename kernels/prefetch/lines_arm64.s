#include "textflag.h"

// func lines(start unsafe.Pointer, bytes uintptr)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD bytes+8(FP), R1
	ADD  R0, R1
	SUB  $1, R1
	PRFM (R1), PLDL1KEEP

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLT  next
	RET

// func each(start unsafe.Pointer, size uintptr, places []uint32)
TEXT ·each(SB), NOSPLIT, $0-40
	MOVD start+0(FP), R0
	MOVD size+8(FP), R1
	MOVD places_base+16(FP), R2
	MOVD places_len+24(FP), R3

next:
	MOVWU.P 4(R2), R4
	MUL     R1, R4
	ADD     R0, R4
	PRFM    (R4), PLDL1KEEP
	SUB     $1, R3
	CBNZ    R3, next
	RET
