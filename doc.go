// Package fuzzy finds what is almost the same, and gives the answer that brute
// force would.
//
// This package is the front door for strings: [Distance] measures a pair, an
// [Index] searches and joins lists, and a [Suggester] corrects and completes
// what people type. It picks the engine, so a program need not.
//
//	index := fuzzy.NewIndex(words)
//	for _, m := range index.Within("recieve", 2) {
//		fmt.Println(m.Text, m.Distance)
//	}
//
// Strings are compared code point by code point, as they are given. Package
// metrics has every distance and score. Package search indexes items of any
// type, and package indexes chooses how. Packages spell, dedup, dna and geo do
// whole jobs.
package fuzzy
