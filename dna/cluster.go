package dna

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/seqsieve"
	"github.com/fuzzy/fuzzy/search"
)

// ClusterOptions define the clusters. The zero value is greedy linkage at an
// identity of 0.97, on the plus strand.
type ClusterOptions struct {
	// Limit, as an [Identity], is measured as a search does, with the centroids
	// as targets. As [Edits], it is measured whole against whole.
	Limit Limit
	// Linkage other than greedy needs a limit in edits.
	Linkage cluster.Linkage
	// Overhang is as in [SearchOptions], and needs an identity.
	Overhang int
	// Hamming allows substitutions only.
	Hamming bool
	Strands Strands

	Index Index
	// Threads is the most goroutines to use. 0 means one for each processor.
	// The clusters do not depend on it.
	Threads int
	// Progress, if not nil, is told how many distinct sequences are done.
	Progress func(done, total int)
}

// Validate reports options that are out of range or contradict each other.
func (o ClusterOptions) Validate() error {
	_, _, err := o.Limit.resolve()
	switch whole := o.Limit.kind == byEdits; {
	case err != nil:
		return err
	case o.Overhang < 0:
		return errOverhang
	case o.Linkage > cluster.DirectionalLinkage:
		return fmt.Errorf("there is no linkage %d", o.Linkage)
	case whole && o.Overhang > 0:
		return errors.New("a limit in edits measures whole against whole, so an overhang needs an identity")
	case !whole && o.Linkage != cluster.GreedyLinkage:
		return fmt.Errorf("%v linkage needs a limit in edits (-d), not an identity", o.Linkage)
	case !whole && o.Index.Structure != nil:
		return errNoMetric
	}
	return nil
}

// A Cluster is a group of reads.
type Cluster struct {
	Centroid int // the first read with the sequence that leads the cluster
	Size     int // the sum of its reads' sizes
}

// A Clustering says which cluster each read of a pool is in. Goroutines may
// share it, while no read is added to the pool.
type Clustering struct {
	// Clusters are in the order in which their centroids were taken.
	Clusters []Cluster

	pool    *Pool
	ranks   []int32 // of each distinct sequence, in the order of clustering
	members []member
	finders sync.Pool
	renamed func() map[int]string // by cluster
}

type member struct{ cluster, edits int32 }

// Cluster merges identical reads, sums their sizes, and groups them, going by
// falling size and then in the order that they were added. On both strands, a
// read and its reverse complement are identical.
func (p *Pool) Cluster(ctx context.Context, options ClusterOptions) (*Clustering, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	identity, edits, _ := options.Limit.resolve()
	g := grouping{ClusterOptions: options, edits: edits, rule: seqsieve.Rule{
		Global: identity == 0, Identity: identity, Overhang: options.Overhang,
		Hamming: options.Hamming, BothStrands: options.Strands.both(PlusStrand, p.Alphabet),
	}}
	sizes, merged := p.sizes, []twins(nil)
	if g.rule.BothStrands {
		merged, sizes = p.mergeStrands()
	}
	order := byAbundance(sizes)
	g.items = make([]string, len(order))
	for rank, distinct := range order {
		g.items[rank] = p.letters.At(int(distinct))
	}
	if options.Linkage == cluster.DirectionalLinkage {
		g.sizes = search.Reorder(sizes, order)
	}
	joined, err := g.join(ctx)
	if err != nil {
		return nil, err
	}
	c := &Clustering{pool: p, ranks: make([]int32, len(sizes)), members: make([]member, len(order))}
	for rank, leader := range joined { // a leader comes before its members
		c.ranks[order[rank]] = int32(rank)
		if c.members[rank] = (member{c.members[leader.ID].cluster, int32(leader.Distance)}); leader.ID == rank {
			c.members[rank].cluster = int32(len(c.Clusters))
			c.Clusters = append(c.Clusters, Cluster{Centroid: int(p.firsts[order[rank]])})
		}
		c.Clusters[c.members[rank].cluster].Size += sizes[order[rank]]
	}
	for _, pair := range merged {
		c.ranks[pair.later] = c.ranks[pair.earlier]
	}
	targets, rule := seqsieve.Unindexed(&p.letters), g.rule
	c.finders.New = func() any { return targets.NewFinder(rule) }
	c.renamed = sync.OnceValue(func() map[int]string {
		return renameRepeats(len(c.Clusters), func(i int) string { return p.ID(c.Clusters[i].Centroid) })
	})
	return c, nil
}

// Member returns the position of a read's cluster in Clusters, and its edits
// from the centroid. Where linkage follows chains, those may pass the limit.
func (c *Clustering) Member(read int) (cluster, edits int) {
	m := c.members[c.ranks[c.pool.distinct[read]]]
	return int(m.cluster), int(m.edits)
}

// Order returns the reads in the order of clustering, so each centroid comes
// before the rest of its cluster.
func (c *Clustering) Order() []int {
	reads := make([]int, c.pool.Len())
	for read := range reads {
		reads[read] = read
	}
	slices.SortFunc(reads, func(a, b int) int {
		return cmp.Or(cmp.Compare(c.ranks[c.pool.distinct[a]], c.ranks[c.pool.distinct[b]]), cmp.Compare(a, b))
	})
	return reads
}

// Hit aligns a read with its centroid. The Target is the position in Clusters.
func (c *Clustering) Hit(read int) Hit {
	finder := c.finders.Get().(*seqsieve.Finder)
	defer c.finders.Put(finder)
	at, edits := c.Member(read)
	query := c.pool.Letters(read)
	hit := Hit{Target: at, Identity: identityOf(edits, len(query))}
	hit.Alignment, hit.Minus = finder.Align(query, seqsieve.Found(int(c.pool.distinct[c.Clusters[at].Centroid]), edits))
	hit.Runs = slices.Clone(hit.Runs)
	return hit
}

// Centroid returns the centroid of a cluster, normalized. Its title is its id,
// with the cluster's size as ";size=". If an earlier centroid has that id too,
// an ";otu=" names it as an [OTUTable] would.
func (c *Clustering) Centroid(cluster int) Sequence {
	read := c.Clusters[cluster].Centroid
	title := withSize(c.pool.ID(read), c.Clusters[cluster].Size)
	if name, repeated := c.renamed()[cluster]; repeated {
		title += ";otu=" + name
	}
	return Sequence{Title: title, Letters: c.pool.Letters(read)}
}

// A grouping is the distinct sequences in order, and how to group them.
type grouping struct {
	ClusterOptions
	rule  seqsieve.Rule
	edits int
	items []string
	sizes []int
}

// method returns the index to use, and whether it is the sieve of seeds.
func (g *grouping) method() (_ search.Method[string], bySeeds bool) {
	letters := 0
	for _, item := range g.items {
		letters += len(item)
	}
	switch tags := (seqsieve.Tags{Rule: g.rule, Edits: g.edits}); {
	case g.Index.Structure != nil:
		return search.Using(g.rule.Measure(), g.Index.Structure), false
	case g.Index.Scan:
		return seqsieve.Scan{Rule: g.rule}, false
	case tags.Suits(len(g.items), letters):
		return tags, false
	}
	return g.rule, true
}

// join returns each item's leader, and its edits from it.
func (g *grouping) join(ctx context.Context) ([]search.Neighbor, error) {
	options := cluster.Options{Distance: float64(g.edits), Threads: g.Threads, Progress: g.Progress}
	if options.Progress == nil {
		options.Progress = func(int, int) {}
	}
	if g.Linkage == cluster.GreedyLinkage {
		method, _ := g.method()
		return cluster.Greedy(ctx, g.items, method, options)
	}
	leaders, err := g.chain(ctx, options)
	if err != nil {
		return nil, err
	}
	joined := make([]search.Neighbor, len(leaders))
	return joined, parallel.For(ctx, len(joined), g.Threads, func(run *parallel.Run) error {
		ruler := g.rule.NewQuery()
		for i := range run.All {
			if joined[i].ID = leaders[i]; leaders[i] != i {
				ruler.Reset(g.items[i])
				joined[i].Distance = ruler.Distance(g.items[leaders[i]], math.Inf(1))
			}
		}
		return nil
	})
}

func (g *grouping) chain(ctx context.Context, options cluster.Options) ([]int, error) {
	method, bySeeds := g.method()
	if bySeeds && g.Linkage == cluster.ConnectedLinkage {
		components := cluster.NewComponents(len(g.items))
		err := g.rule.Link(ctx, g.items, g.edits, g.Threads, components, options.Progress)
		return components.Leaders(), err
	}
	index, err := search.Build(ctx, g.items, method, search.Options{Threads: g.Threads})
	if err != nil {
		return nil, err
	}
	if g.Linkage == cluster.ConnectedLinkage {
		return cluster.Connected(ctx, index, options)
	}
	return cluster.Directional(ctx, index, g.sizes, options)
}
