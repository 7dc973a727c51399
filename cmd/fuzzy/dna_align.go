package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/internal/seqsieve"
)

type dnaAlignOptions struct {
	dnaFlags
	infix, noCIGAR bool
}

func newDNAAlignCommand() *cobra.Command {
	var o dnaAlignOptions
	cmd := &cobra.Command{
		Use:   "align A B",
		Short: "Align the records of two files, pair by pair",
		Long: `Align the i-th record of A with the i-th record of B, whole against whole.

Each row is the two ids, the fewest edits and a CIGAR with A as the query: = is a
match, X a substitution, I a letter only in A and D a letter only in B.`,
		Example: `  fuzzy dna align assembly.fa reference.fa --no-cigar
  fuzzy dna align reads.fq regions.fa --infix`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().BoolVar(&o.infix, "infix", false, "align A with the closest part of B")
	cmd.Flags().BoolVar(&o.noCIGAR, "no-cigar", false, "give only the edits, which is faster")
	o.addProtein(cmd)
	return withJob(cmd, o.run)
}

func (o *dnaAlignOptions) run(j *job, paths []string) error {
	a, err := j.openSequences(paths[0])
	if err != nil {
		return err
	}
	b, err := j.openSequences(paths[1])
	if err != nil {
		return err
	}
	if columns := []string{"query", "target", "edits", "cigar"}; o.noCIGAR {
		j.columns(columns[:3]...)
	} else {
		j.columns(columns...)
	}
	j.progress("pairs", 0)
	aligners := make([]dna.Aligner, j.threads)
	for i := range aligners {
		aligners[i].Alphabet, aligners[i].Infix = o.alphabet(), o.infix
	}
	queries, targets, done := a.Sequences(), b.Sequences(), 0
	var pairs []sequencePair
	for more := true; more; {
		pairs = pairs[:0]
		queries.Release()
		targets.Release()
		for bytes := 0; more && (bytes < j.threads*batchBytes || len(pairs) < j.threads); {
			if more, err = nextPair(a, b, queries, targets, done); more {
				query, target := queries.Sequence(), targets.Sequence()
				pairs, done = append(pairs, sequencePair{query.ID(), target.ID(), query.Letters, target.Letters}), done+1
				bytes += recordBytes(query) + recordBytes(target)
			}
		}
		if err := cmp.Or(o.align(j, aligners, pairs), err); err != nil {
			return err
		}
	}
	j.stat("pairs", done)
	return nil
}

type sequencePair struct{ queryID, targetID, query, target string }

func nextPair(a, b *corpora.Input, queries, targets *corpora.Sequences, done int) (bool, error) {
	moreA, moreB := queries.Next(), targets.Next()
	if err := cmp.Or(queries.Err(), targets.Err()); err != nil || moreA == moreB {
		return err == nil && moreA, err
	}
	if moreA {
		a, b = b, a
	}
	return false, fmt.Errorf("%s ends after record %d, but %s has more; the two are aligned pair by pair", a.Name, done, b.Name)
}

func (o *dnaAlignOptions) align(j *job, aligners []dna.Aligner, pairs []sequencePair) error {
	return j.parallelRows(len(pairs), func(run *parallel.Run, b *rows.Buffer) error {
		aligner := &aligners[run.Worker]
		var cigar []byte
		for i := range run.All {
			pair := &pairs[i]
			b.Text(pair.queryID)
			b.Text(pair.targetID)
			if o.noCIGAR {
				b.Int(aligner.Edits(pair.query, pair.target))
			} else {
				found := aligner.Align(pair.query, pair.target)
				cigar = found.AppendCIGAR(cigar[:0])
				b.Int(found.Distance)
				b.Text(seqsieve.View(cigar))
			}
			b.End()
		}
		return nil
	})
}
