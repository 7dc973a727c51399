// Package sieve has the indexes that know their metric. By the pigeonhole
// principle, a match shares some part with the query exactly; a sieve looks
// those parts up, and measures only the few items that they lead to. No match
// is ever lost, and where a sieve applies it is far faster than a metric tree.
//
// Each sieve is a [search.Method].
package sieve
