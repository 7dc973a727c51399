package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type dnaClusterOptions struct {
	dnaFlags
	linkage, centroids string
	minSize            int
}

func newDNAClusterCommand() *cobra.Command {
	var o dnaClusterOptions
	cmd := &cobra.Command{
		Use:   "cluster SEQS...",
		Short: "Group sequences around their most abundant members",
		Long: `Group sequences around their most abundant members.

Identical sequences are merged, their ;size= summed, and taken by falling
abundance, then in input order. --identity measures as search does, with the
centroids as targets. -d measures whole against whole.

There is a row for each input sequence, in input order: its id, its centroid's id
and their edits.

Linkage:
  greedy       a sequence joins the nearest earlier centroid, or becomes one
  connected    chains of sequences within -d of each other form one cluster
  directional  a absorbs b, transitively, when size(a) >= 2 size(b) - 1; needs -d`,
		Example: `  fuzzy dna cluster *.fastq.gz --centroids otus.fa --min-size 2 -o members.tsv
  fuzzy dna cluster amplicons.fa -d 1 --linkage connected
  fuzzy dna cluster umis.fa -d 1 --hamming --linkage directional`,
		Args: cobra.MinimumNArgs(1),
	}
	o.addTargets(cmd, "plus")
	flags := cmd.Flags()
	flags.StringVar(&o.linkage, "linkage", "greedy", "form clusters by `NAME`: greedy, connected or directional")
	_ = cmd.RegisterFlagCompletionFunc("linkage", cobra.FixedCompletions([]string{"greedy", "connected", "directional"}, cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&o.centroids, "centroids", "", "write the centroids to `FILE`, as FASTA with ;size=")
	flags.IntVar(&o.minSize, "min-size", 1, "leave clusters of fewer than `N` reads out of --centroids")
	return withJob(cmd, o.run, "uc")
}

func (o *dnaClusterOptions) options(j *job) (dna.ClusterOptions, error) {
	index, badIndex := o.index(j.given("distance"), "-d")
	linkage, badLinkage := cluster.ParseLinkage(o.linkage)
	options := dna.ClusterOptions{
		Limit: o.limit(j), Linkage: linkage, Overhang: o.overhang, Hamming: o.hamming,
		Strands: o.strands(), Index: index, Threads: j.threads,
	}
	err := cmp.Or(o.check(j), badIndex, badLinkage, options.Validate())
	switch {
	case err != nil:
	case o.minSize < 1:
		err = fmt.Errorf("--min-size is %d; it must be at least 1", o.minSize)
	case j.given("min-size") && o.centroids == "":
		err = errors.New("--min-size applies to --centroids, which is not given")
	}
	return options, err
}

func (o *dnaClusterOptions) run(j *job, paths []string) error {
	options, err := o.options(j)
	if err != nil {
		return err
	}
	centroids, err := j.createIfNamed(o.centroids)
	if err = cmp.Or(err, j.findInputs(paths)); err != nil {
		return err
	}
	collectOften()
	pool := &dna.Pool{Alphabet: o.alphabet()}
	for _, path := range paths {
		in, err := j.openSequences(path)
		if err == nil {
			err = cmp.Or(pool.Read(in), in.Close())
		}
		if err != nil {
			return err
		}
	}
	began := time.Now()
	options.Progress = progressOf(j, "sequences")
	clustering, err := pool.Cluster(j.ctx, options)
	if j.bar.stop(); err != nil {
		return err
	}
	j.stat("sequences", pool.Len())
	j.stat("distinct", pool.Distinct())
	j.stat("clusters", len(clustering.Clusters))
	j.stat("cluster", time.Since(began).Round(time.Microsecond))
	for i, c := range clustering.Clusters {
		if centroids != nil && c.Size >= o.minSize {
			writeSequence(centroids, clustering.Centroid(i), false)
		}
	}
	if j.columns("id", "centroid", "edits"); j.format == "uc" {
		return printClusterUC(j, pool, clustering)
	}
	return j.parallelRows(pool.Len(), func(run *parallel.Run, b *rows.Buffer) error {
		for read := range run.All {
			at, edits := clustering.Member(read)
			b.Text(pool.ID(read))
			b.Text(pool.ID(clustering.Clusters[at].Centroid))
			b.Int(edits)
			b.End()
		}
		return nil
	})
}

// printClusterUC prints an S record for each centroid and an H record for each
// other read, in the order of clustering, and then a C record for each cluster.
func printClusterUC(j *job, pool *dna.Pool, clustering *dna.Clustering) error {
	const unused = "*\t*\t*\t*\t*"
	order := clustering.Order()
	return j.parallelRows(len(order)+len(clustering.Clusters), func(run *parallel.Run, b *rows.Buffer) error {
		for i := range run.All {
			if at := i - len(order); at >= 0 {
				c := clustering.Clusters[at]
				b.Bytes = tabbed(b.Bytes).text("C").numbers(at, c.Size).text(unused, pool.ID(c.Centroid), "*").end()
				continue
			}
			read := order[i]
			at, _ := clustering.Member(read)
			centroid, length := clustering.Clusters[at].Centroid, len(pool.Letters(read))
			if read == centroid {
				b.Bytes = tabbed(b.Bytes).text("S").numbers(at, length).text(unused, pool.ID(read), "*").end()
				continue
			}
			hit := clustering.Hit(read)
			b.Bytes = tabbed(b.Bytes).ucHit(&hit, length, len(pool.Letters(centroid))).text(pool.ID(read), pool.ID(centroid)).end()
		}
		return nil
	})
}
