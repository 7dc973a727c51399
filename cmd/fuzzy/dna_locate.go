package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

type dnaLocateOptions struct {
	dnaFlags
	patterns, pam string
	shard         shard
}

func newDNALocateCommand() *cobra.Command {
	var o dnaLocateOptions
	cmd := &cobra.Command{
		Use:   "locate GENOME [PATTERN...] -d D",
		Short: "Find every place of primers, guides or motifs in a genome",
		Long: `Find every place of primers, guides or motifs in a genome.

Rows are BED6: sequence, start (from 0), end, the pattern or its id, edits and
strand. They come by pattern, then by sequence and start, and coordinates are on
the plus strand.

A place is a local minimum of the edits over the positions where the pattern may
end, a level stretch counting once. An exact occurrence always counts, and so does
every position under --hamming. IUPAC codes in a pattern match their bases; an N
in the genome matches nothing.`,
		Example: `  fuzzy dna locate genome.fa GTGYCAGCMGCCGCGGTAA -d 2
  fuzzy dna locate genome.fa --patterns guides.txt -d 3 --pam NGG -o sites.bed`,
		Args: cobra.MinimumNArgs(1),
	}
	o.addMatching(cmd, "both")
	cmd.Flags().StringVar(&o.patterns, "patterns", "", "read the patterns from `FILE`: FASTA, or one a line")
	cmd.Flags().StringVar(&o.pam, "pam", "", "keep only places that `MOTIF`, such as NGG, follows without edits")
	o.shard.add(cmd)
	return withJob(cmd, o.run)
}

func (o *dnaLocateOptions) run(j *job, args []string) error {
	switch err := o.check(j); {
	case err != nil:
		return err
	case !j.given("distance"):
		return errors.New("say how many edits to allow with -d; -d 0 finds exact occurrences")
	case (len(args) > 1) == (o.patterns != ""):
		return errors.New("give the patterns either as arguments or with --patterns")
	}
	patterns, err := o.readPatterns(j, args[1:])
	if err != nil {
		return err
	}
	o.shard.start(j)
	from, to := o.shard.span(len(patterns))
	patterns = patterns[from:to]
	genome, err := o.database(j, args[0])
	if err != nil {
		return err
	}
	j.columns("sequence", "start", "end", "pattern", "edits", "strand")
	b, bar, began := j.newRows(), j.progress("patterns", len(patterns)), time.Now()
	places, reached := 0, 0
	options := dna.LocateOptions{Edits: o.edits, Hamming: o.hamming, Strands: o.strands(), PAM: o.pam, Threads: j.threads}
	err = genome.Locate(j.ctx, patterns, options, func(p dna.Place) error {
		bar.add(p.Pattern - reached)
		places, reached = places+1, p.Pattern
		b.Text(genome.ID(p.Target))
		b.Int(p.Start)
		b.Int(p.End)
		b.Text(cmp.Or(patterns[p.Pattern].ID(), patterns[p.Pattern].Letters))
		b.Int(p.Edits)
		b.Text(strandSign(p.Minus))
		b.End()
		return j.writeRows(b)
	})
	j.stat("places", places)
	j.stat("locate", time.Since(began).Round(time.Microsecond))
	return err
}

func (o *dnaLocateOptions) readPatterns(j *job, entries []string) (patterns []dna.Sequence, err error) {
	if o.patterns != "" {
		in, err := j.openSequences(o.patterns)
		if err != nil {
			return nil, err
		}
		if startsAsSequences(in) {
			return in.Sequences().All()
		}
		list, err := in.List("")
		if err != nil {
			return nil, err
		}
		entries = list.Entries
	}
	for _, entry := range entries {
		if o.patterns == "" && strings.ContainsAny(entry, "./") {
			if _, err := os.Stat(entry); err == nil {
				return nil, fmt.Errorf("%s is a file, not a pattern; name it with --patterns", entry)
			}
		}
		patterns = append(patterns, dna.Sequence{Letters: corpora.Trim(entry)})
	}
	return patterns, nil
}

// startsAsSequences tells FASTA and FASTQ from a list of patterns, by the first
// character that shows. The zeros are those of UTF-16.
func startsAsSequences(in *corpora.Input) bool {
	in.Mark()
	start := bytes.TrimLeft(in.Peek(4096), " \t\r\n\x00")
	return len(start) > 0 && bytes.IndexByte([]byte(">@;#!"), start[0]) >= 0
}
