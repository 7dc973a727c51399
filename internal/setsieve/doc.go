// Package setsieve finds similar sets under the Jaccard index, exactly.
//
// One index and one walk serve sets that come in three ways: [Open] for any
// query, [Batch] for sets that are all known, and [Sparse] for sets that were
// coded elsewhere.
package setsieve
