package publish

import (
	"fmt"
	"regexp"

	"github.com/fuzzy/fuzzy/bench/harness"
)

// A headline is the range of the speed ratios in some rows.
type headline struct {
	job, peer string
	rows      string // a pattern for "suite/case: what; peer"
	answers   string
	ratios    []float64
}

func headlines() []headline {
	const same, misses = "the same", "the peer misses pairs"
	return []headline{
		{job: "Words within 1 to 3 edits", peer: "SymSpell's method in C++", answers: same, rows: `^words/deletions-.*d=\d; `},
		{job: "All edit distances of two lists", peer: "rapidfuzz", answers: same, rows: `^scores/\w+-levenshtein: .*matrix; `},
		{job: "Spelling suggestions", peer: "aspell", answers: "fuzzy is right more often", rows: `^spelling/.*: suggestions .*; aspell$`},
		{job: "Proofreading a source tree", peer: "codespell", answers: "each finds slips of its own", rows: `^spelling/check-speed: .*; codespell$`},
		{job: "Near-duplicate documents", peer: "datasketch", answers: misses, rows: `^dedup/docs-.* at 0\.8; datasketch$`},
		{job: "Near-duplicate documents", peer: "minhash-lsh", answers: misses, rows: `^dedup/docs-.* at 0\.8; minhash-lsh$`},
		{job: "Near hashes among a million", peer: "faiss", answers: same, rows: `^dedup/hashes-.*; faiss`},
		{job: "DNA search at 97%", peer: "vsearch", answers: "the peer misses best hits", rows: `^dna/search/0\.97/.*; vsearch$`},
		{job: "Aligning 1 to 100 kb of DNA", peer: "WFA2 or edlib, as libraries", answers: "the same distances", rows: `^pairs/dna-10{3,5}: `},
		{job: "Nearest of a million 3-d points", peer: "nanoflann", answers: same, rows: `^geometry/kd-(uniform|clustered|float64|street): .*nearest, `},
	}
}

func measureHeadlines(results harness.Results) ([]headline, error) {
	lines := headlines()
	for i := range lines {
		h := &lines[i]
		pattern := regexp.MustCompile(h.rows)
		for _, s := range results {
			for _, c := range s.Cases {
				for _, r := range c.Rows {
					if r.Theirs != nil && !r.Itself && kind(r) == "speed" && pattern.MatchString(s.Name+"/"+c.Name+": "+r.What+"; "+r.Peer) {
						h.ratios = append(h.ratios, r.Ratio)
					}
				}
			}
		}
		if len(h.ratios) == 0 {
			return nil, fmt.Errorf("the headline %q matches no row: see %s in publish/headlines.go", h.job, h.rows)
		}
	}
	return lines, nil
}

func headlineTable(lines []headline) string {
	table := "| Job | Peer | fuzzy's speed | Answers |\n|---|---|--:|---|\n"
	for _, h := range lines {
		table += harness.TableRow(h.job, h.peer, span(h.ratios), h.answers)
	}
	return table
}
