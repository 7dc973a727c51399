package dna_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/reference"
	"github.com/fuzzy/fuzzy/vptree"
)

func poolOf(t *testing.T, reads []dna.Sequence) *dna.Pool {
	t.Helper()
	pool := new(dna.Pool)
	for _, read := range reads {
		if err := pool.Add(read); err != nil {
			t.Fatal(err)
		}
	}
	return pool
}

// plainClusters returns the centroid of each distinct read, by the definitions.
func plainClusters(reads []dna.Sequence, linkage cluster.Linkage, edits func(query, target string) int, budget func(string) int) map[string]string {
	sizes, centroids := map[string]int{}, map[string]string{}
	var order []string
	for _, read := range reads {
		if sizes[read.Letters]++; sizes[read.Letters] == 1 {
			order = append(order, read.Letters)
		}
	}
	slices.SortStableFunc(order, func(a, b string) int { return sizes[b] - sizes[a] })
	var absorb func(centroid, a string)
	absorb = func(centroid, a string) {
		centroids[a] = centroid
		for _, b := range order {
			if _, taken := centroids[b]; !taken && (linkage == cluster.ConnectedLinkage || sizes[a] >= 2*sizes[b]-1) && edits(a, b) <= budget(a) {
				absorb(centroid, b)
			}
		}
	}
	for i, a := range order {
		if _, taken := centroids[a]; taken {
			continue
		}
		if linkage != cluster.GreedyLinkage {
			absorb(a, a)
			continue
		}
		best := budget(a) + 1
		centroids[a] = a
		for _, b := range order[:i] {
			if centroids[b] == b && edits(a, b) < best {
				best, centroids[a] = edits(a, b), b
			}
		}
	}
	return centroids
}

// onFirstStrands turns each read whose reverse complement came first.
func onFirstStrands(reads []dna.Sequence) []dna.Sequence {
	reads, seen := slices.Clone(reads), map[string]bool{}
	for i, read := range reads {
		if minus := dna.ReverseComplement(read.Letters); seen[minus] {
			reads[i].Letters = minus
		}
		seen[reads[i].Letters] = true
	}
	return reads
}

func TestClustersEqualTheirDefinitions(t *testing.T) {
	made := corpora.NewSequencer(3)
	for _, length := range []int{5, 14, 70} {
		reads := append(made.Reads(made.Species(12, length, 3/float64(length)), 130, 0, 1/float64(length)), untitled("", "", "NNA")...)
		for i := range 15 {
			reads[i].Letters = dna.ReverseComplement(reads[i].Letters)
		}
		pool, known := poolOf(t, reads), map[string]int{}
		for _, c := range []struct {
			edits   int // or -1 for an identity of 0.9
			options dna.ClusterOptions
		}{
			{-1, dna.ClusterOptions{}}, {-1, dna.ClusterOptions{Overhang: 2, Strands: dna.BothStrands}}, {2, dna.ClusterOptions{}},
			{0, dna.ClusterOptions{Linkage: cluster.ConnectedLinkage}}, {1, dna.ClusterOptions{Linkage: cluster.ConnectedLinkage}},
			{2, dna.ClusterOptions{Linkage: cluster.ConnectedLinkage}}, {3, dna.ClusterOptions{Linkage: cluster.ConnectedLinkage}},
			{1, dna.ClusterOptions{Linkage: cluster.ConnectedLinkage, Strands: dna.BothStrands}},
			{1, dna.ClusterOptions{Linkage: cluster.DirectionalLinkage}}, {2, dna.ClusterOptions{Linkage: cluster.DirectionalLinkage}},
		} {
			o, fit := c.options, reference.Fit{Global: c.edits >= 0, HangStart: c.options.Overhang, HangEnd: c.options.Overhang}
			edits := func(query, target string) int {
				key := fmt.Sprint(fit.Global, o.Strands, query, " ", target)
				if _, ok := known[key]; !ok {
					if known[key] = fit.Edits(query, target); o.Strands == dna.BothStrands {
						known[key] = min(known[key], fit.Edits(dna.ReverseComplement(query), target))
					}
				}
				return known[key]
			}
			budget, indexes := func(string) int { return c.edits }, []dna.Index{{}, {Scan: true}, {Structure: vptree.VP{}}}
			if o.Limit = dna.Edits(c.edits); c.edits < 0 {
				o.Limit, indexes = dna.Identity(0.9), indexes[:2]
				budget = func(query string) int { return min(len(query)/10, len(query)-1) }
			}
			turned := reads
			if o.Strands == dna.BothStrands {
				turned = onFirstStrands(reads)
			}
			want := plainClusters(turned, o.Linkage, edits, budget)
			for o.Threads, o.Index = range indexes {
				got := must(pool.Cluster(t.Context(), o))
				for i, read := range reads {
					at, distance := got.Member(i)
					if centroid := got.Centroid(at).Letters; centroid != want[turned[i].Letters] || distance != edits(read.Letters, centroid) || got.Hit(i).Distance != distance {
						t.Fatalf("%+v: %s joins %s at %d edits, not %s", o, read.Letters, centroid, distance, want[turned[i].Letters])
					}
				}
			}
		}
	}
}

// So many reads fill several slabs of lengths.
func TestManyConnectedReadsEqualAnotherIndex(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	made := corpora.NewSequencer(7)
	pool := poolOf(t, made.Reads(made.Species(400, 52, 0.03), 3600, 0, 0.03))
	options := dna.ClusterOptions{Limit: dna.Edits(2), Linkage: cluster.ConnectedLinkage, Threads: 3}
	got := must(pool.Cluster(t.Context(), options))
	options.Index.Scan = true
	if want := must(pool.Cluster(t.Context(), options)); !slices.Equal(got.Clusters, want.Clusters) {
		t.Errorf("got %d clusters, want %d", len(got.Clusters), len(want.Clusters))
	}
}

func TestBothStrandsOfAReadAreMerged(t *testing.T) {
	pool := poolOf(t, []dna.Sequence{{Title: "slip;size=3", Letters: "AAAG"}, {Title: "a;size=2", Letters: "AAAC"}, {Title: "b;size=3", Letters: "GTTT"}})
	for _, linkage := range []cluster.Linkage{cluster.GreedyLinkage, cluster.ConnectedLinkage, cluster.DirectionalLinkage} {
		got := must(pool.Cluster(t.Context(), dna.ClusterOptions{Limit: dna.Edits(1), Linkage: linkage, Strands: dna.BothStrands}))
		if hit := got.Hit(2); !slices.Equal(got.Clusters, []dna.Cluster{{Centroid: 1, Size: 8}}) || !hit.Minus || hit.Distance != 0 {
			t.Errorf("%v: got %v, and %+v for the minus strand", linkage, got.Clusters, hit)
		}
	}
}

func TestIdenticalReadsAreOneCluster(t *testing.T) {
	pool := poolOf(t, []dna.Sequence{{Title: "c;size=9", Letters: "TTTT"}, {Title: "a;size=2;x=y", Letters: "ACGT"}, {Title: "b x;size=9", Letters: "acgu"}})
	got := must(pool.Cluster(t.Context(), dna.ClusterOptions{}))
	if !slices.Equal(got.Clusters, []dna.Cluster{{Centroid: 1, Size: 11}, {Centroid: 0, Size: 9}}) || got.Centroid(0).Title != "a;x=y;size=11" {
		t.Errorf("got %v, led by %v", got.Clusters, got.Centroid(0))
	}
}
