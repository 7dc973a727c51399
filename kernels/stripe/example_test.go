package stripe_test

import (
	"fmt"

	"github.com/fuzzy/fuzzy/kernels/stripe"
)

func ExampleScanner() {
	const text = "CCGATTACACC" + "TTGATCACATT"
	var scanner stripe.Scanner
	scanner.Reset("GATTACA")
	windows := []stripe.Window{{Start: 0, End: 11, Limit: 2}, {Start: 11, End: 22, Limit: 2}}
	scanner.Infix(text, windows)
	fmt.Println(windows[0].Edits, windows[1].Edits)
	// Output: 0 1
}
