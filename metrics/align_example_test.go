package metrics_test

import (
	"fmt"
	"strings"

	"github.com/fuzzy/fuzzy/metrics"
)

func ExampleEdit_Align() {
	a, b := "kitten", "sitting"
	found := metrics.Levenshtein.Align(a, b, metrics.AlignGlobal)
	fmt.Println(found.Distance, found.CIGAR())
	for _, step := range found.Steps {
		fmt.Printf("%v %q %q\n", step.Op, a[step.AStart:step.AEnd], b[step.BStart:step.BEnd])
	}
	// Output:
	// 3 1X3=1X1=1D
	// substitute "k" "s"
	// keep "itt" "itt"
	// substitute "e" "i"
	// keep "n" "n"
	// insert "" "g"
}

func ExampleEdit_AlignWithin() {
	text := "Grüße aus Düsseldorf am Rhein"
	if found, ok := metrics.OSA.AlignWithin("Dusseldrof", text, metrics.AlignInfix, 2); ok {
		fmt.Println(text[found.Start:found.End], found.Distance)
	}
	// Output: Düsseldorf 2
}

func ExampleTokens_Align() {
	said, heard := strings.Fields("it is hard to recognise speech"), strings.Fields("it is hard to wreck a nice beach")
	fmt.Println(metrics.Tokens[string](metrics.Levenshtein).Align(said, heard, metrics.AlignGlobal).CIGAR())
	// Output: 4=2D2X
}
