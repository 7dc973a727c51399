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
