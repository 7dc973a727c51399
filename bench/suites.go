package main

import (
	"github.com/fuzzy/fuzzy/bench/dedup"
	"github.com/fuzzy/fuzzy/bench/files"
	"github.com/fuzzy/fuzzy/bench/geometry"
	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/bench/pairs"
	"github.com/fuzzy/fuzzy/bench/scenes"
	"github.com/fuzzy/fuzzy/bench/scores"
	"github.com/fuzzy/fuzzy/bench/sequences"
	"github.com/fuzzy/fuzzy/bench/spark"
	"github.com/fuzzy/fuzzy/bench/spelling"
	"github.com/fuzzy/fuzzy/bench/trees"
	"github.com/fuzzy/fuzzy/bench/words"
)

func suites() []harness.Suite {
	return []harness.Suite{
		// Strings.
		words.Suite(),
		pairs.Suite(),

		// Scores.
		scores.Suite(),

		// Metric indexes.
		trees.Suite(),

		// Spelling.
		spelling.Suite(),

		// DNA.
		sequences.Suite(),

		// Near-duplicates.
		dedup.Suite(),
		spark.Suite(),

		// Geometry.
		geometry.Suite(),
		scenes.Suite(),

		// Files.
		files.Suite(),
	}
}
