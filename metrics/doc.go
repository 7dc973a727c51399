// Package metrics measures how far apart two things are: strings, bytes,
// tokens, sets, bit codes, vectors and the nodes of a graph.
//
// An [Edit] counts the edits between two strings, and a [Score] rates their
// likeness from 0 to 1. Each comes in three forms: one pair, a prepared query,
// and a [search.Measure] for any index or for a full matrix.
//
//	metrics.Levenshtein.Distance("kitten", "sitting")   // 3
//	metrics.TokenSort.Prepare("new york").Similarity(s) // one against many
//	search.Scan(metrics.JaroWinkler)                    // many against many
//
// Strings are compared by code point, as they are: [Fold] removes differences
// of case and accent first. A byte that is not valid UTF-8 is a letter of its
// own. A measure's Traits say whether it is a true metric.
package metrics
