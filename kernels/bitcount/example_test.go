package bitcount_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/bitcount"
)

func ExampleNext() {
	codes, query := []uint64{0xff00, 0x00f1, 0x0ff0}, []uint64{0x00f0}
	code, distance := bitcount.Next(codes, query, 0, 2)
	fmt.Println("code", code, "differs in", distance, "bit")
	// Output: code 1 differs in 1 bit
}
