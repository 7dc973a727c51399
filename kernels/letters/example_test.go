package letters_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/letters"
)

func ExampleUpper() {
	rna := "gauuaca"
	dna := make([]byte, len(rna))
	letters.Upper(dna, rna, true)
	fmt.Println(string(dna))
	// Output: GATTACA
}
