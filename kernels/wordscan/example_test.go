package wordscan_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/wordscan"
)

func Example() {
	var s wordscan.Scanner
	s.Scan("The cat, the dog.")
	hashes := s.AppendHashes(nil)
	fmt.Println(len(hashes), hashes[0] == hashes[2])
	// Output: 4 true
}
