package main

import (
	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/bench/pairs"
	"github.com/fuzzy/fuzzy/bench/scores"
)

func suites() []harness.Suite {
	return []harness.Suite{
		// Strings.
		pairs.Suite(),

		// Scores.
		scores.Suite(),

		// Metric indexes.

		// Spelling.

		// DNA.

		// Near-duplicates.

		// Geometry.

		// Files.
	}
}
