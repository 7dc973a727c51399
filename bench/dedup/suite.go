// Package dedup measures near-duplicate search on documents, hashes and records.
package dedup

import "github.com/fuzzy/fuzzy/bench/harness"

// Suite returns the benchmarks.
func Suite() harness.Suite {
	return harness.Suite{
		Name: "dedup",
		About: "Documents are the files of two Debian packages, and the product is timed as a whole command that lists every pair. " +
			"The MinHash peers use 128 permutations and do not verify their candidates; minhash-lsh is fed by a plain Go tokenizer, and for information also by the product's own. " +
			"Hashes are a million codes, against the fastest of faiss's exact binary indexes. " +
			"Records are scored by F1 over pairs, with default settings.",
		Needs: harness.Needs{Apt: []string{"golang-1.19-src", "libboost1.74-dev"}, Conda: []string{"datasketch", "faiss-cpu"}},
		Cases: []harness.Case{
			{Name: "docs-go", Run: func(b *harness.B) { documents(b, "Go", b.PackageFile("golang-1.19-src", "share/go-1.19")) }},
			{Name: "docs-boost", Run: func(b *harness.B) { documents(b, "Boost", b.PackageFile("libboost1.74-dev", "include/boost")) }},
			{Name: "docs-tenfold", Run: tenfold},
			{Name: "docs-hard", Run: hardDocuments},
			{Name: "hashes-random", Run: func(b *harness.B) { hashes(b, "random") }},
			{Name: "hashes-clustered", Run: func(b *harness.B) { hashes(b, "clustered") }},
			{Name: "hashes-equal", Run: func(b *harness.B) { hashes(b, "equal") }},
			{Name: "records-labelled", Run: labelledRecords},
			{Name: "records-generated", Run: generatedRecords},
			{Name: "records-million", Run: millionRecords},
		},
	}
}
