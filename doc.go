// Package fuzzy finds what is almost the same, and gives the answer that brute
// force would.
//
// This package is the front door for strings. It picks the index, so a program
// need not.
//
//	index := fuzzy.NewIndex(words)
//	for _, m := range index.Within("recieve", 2) {
//		fmt.Println(m.Text, m.Distance)
//	}
//
// These are its parts:
//
//   - [Distance] measures a pair.
//   - An [Index] searches and joins a list. [NewIndex] makes one, and [Build] one
//     with [Options]: another distance or a score, or case and accents ignored.
//   - [Index.Save] writes it to a file, which [Open] uses in place as a [Saved].
//   - A [Suggester] corrects and completes what people type.
//
// Strings are compared code point by code point, as they are given. Package
// metrics has every distance and score. Package search indexes items of any
// type, and package indexes chooses how. Packages spell, dedup, dna and geo do
// whole jobs.
package fuzzy
