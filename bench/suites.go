package main

import (
	"github.com/fuzzy/fuzzy/bench/harness"
)

func suites() []harness.Suite {
	return []harness.Suite{
		// Strings.

		// Scores.

		// Metric indexes.

		// Spelling.

		// DNA.

		// Near-duplicates.

		// Geometry.

		// Files.
	}
}
