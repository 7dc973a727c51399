package edit_test

import (
	"fmt"
	"math"

	"github.com/fuzzy/fuzzy/kernels/edit"
)

func ExamplePattern() {
	var pattern edit.Pattern
	pattern.Reset("recieve")
	fmt.Println(pattern.Levenshtein("receive", math.MaxInt), pattern.OSA("receive", math.MaxInt), pattern.OSA("deceit", 2) > 2)
	// Output: 2 1 true
}

func ExampleAligner() {
	var aligner edit.Aligner[byte]
	found, ok := aligner.Align([]byte("GATTACA"), []byte("CCGATTTACAGG"), 2, edit.Options{Mode: edit.Infix})
	fmt.Println(ok, found.Distance, found.TargetStart, found.TargetEnd, string(found.AppendCIGAR(nil)))
	// Output: true 1 2 10 2=1D5=
}
