package pivots

import (
	"math/rand/v2"

	"github.com/fuzzy/fuzzy/search"
)

// Telling picks count pivots.
func Telling(space *search.Space, random *rand.Rand, count int) []int32 {
	return Separated(space, random, count, max(count, 4096))
}
