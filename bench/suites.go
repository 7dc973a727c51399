package main

import (
	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/bench/pairs"
)

func suites() []harness.Suite {
	return []harness.Suite{
		// Strings.
		pairs.Suite(),

		// Scores.

		// Metric indexes.

		// Spelling.

		// DNA.

		// Near-duplicates.

		// Geometry.

		// Files.
	}
}
