package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/internal/output"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/rows"
)

type dnaSearchOptions struct {
	dnaFlags
	count                    int
	all, global, unambiguous bool
	unmatched, otuTable      string
	shard                    shard
}

func newDNASearchCommand() *cobra.Command {
	var o dnaSearchOptions
	cmd := &cobra.Command{
		Use:   "search DB QUERIES...",
		Short: "Find the best target in a database for each query",
		Long: `Find the best target in a database for each query.

The whole query is aligned inside the target, and identity is 1 - edits / query
length. Best is fewest edits, then the earliest target, then the plus strand.

Rows are BLAST's 12 columns: query, target, percent identity, alignment length,
mismatches, gap openings, query start and end, target start and end (swapped on
the minus strand), -1 and 0.`,
		Example: `  fuzzy dna search reference.fa reads.fq.gz --identity 0.9 -o hits.tsv
  fuzzy dna search otus.fa gut.fq skin.fq --otu-table table.tsv --unmatched rest.fq
  fuzzy dna search barcodes.fa tags.fq -d 1 --global --strand plus --unambiguous
  fuzzy dna search genome.fa reads.fq -d 4 -o reads.sam`,
		Args: cobra.MinimumNArgs(2),
	}
	o.addTargets(cmd, "both")
	flags := cmd.Flags()
	flags.BoolVar(&o.global, "global", false, "align the whole query with the whole target")
	flags.IntVarP(&o.count, "count", "n", 1, "give the best `N` targets of each query")
	flags.BoolVar(&o.all, "all", false, "give every target within the limit")
	flags.BoolVar(&o.unambiguous, "unambiguous", false, "drop a query whose best hits tie between targets")
	flags.StringVar(&o.unmatched, "unmatched", "", "write the queries with no hit to `FILE`")
	flags.StringVar(&o.otuTable, "otu-table", "", "write the reads of each sample in each target to `FILE`, tab-separated or as .csv")
	o.shard.add(cmd)
	return withJob(cmd, o.run, "uc", "sam", "paf")
}

func (o *dnaSearchOptions) options(j *job) (dna.SearchOptions, error) {
	index, err := o.index(o.global, "--global")
	switch err = cmp.Or(o.check(j), err); {
	case err != nil:
	case o.count < 1:
		err = fmt.Errorf("-n is %d; it must be at least 1", o.count)
	case o.all && j.given("count"):
		err = errors.New("give -n or --all, not both")
	case j.given("shard") && o.otuTable != "":
		err = errors.New("the OTU tables of shards do not concatenate, so --otu-table cannot go with --shard")
	case o.all:
		o.count = dna.All
	}
	return dna.SearchOptions{
		Limit: o.limit(j), Global: o.global, Overhang: o.overhang, Hamming: o.hamming, Strands: o.strands(),
		Count: o.count, Unambiguous: o.unambiguous, Index: index, Threads: j.threads,
	}, err
}

// A dnaSearch is a search under way.
type dnaSearch struct {
	job              *job
	db               *dna.Database
	searcher         *dna.Searcher
	print            hitPrinter
	unmatched        *bufio.Writer
	unmatchedAsFASTA bool
	table            *dna.OTUTable
	files            map[string][]string // the paths that have given a sample its name
	best             []int               // target of each query in the batch, or -1
	queries, missed  int
	skip, left       int // of the queries still to be read
}

func (o *dnaSearchOptions) run(j *job, args []string) error {
	options, err := o.options(j)
	if err != nil {
		return err
	}
	s := &dnaSearch{job: j, unmatchedAsFASTA: slices.Contains([]string{".fa", ".fasta", ".fna", ".faa", ".fas"}, output.Suffix(o.unmatched))}
	if s.unmatched, err = j.createIfNamed(o.unmatched); err != nil {
		return err
	}
	tableFile, err := j.createIfNamed(o.otuTable)
	if err = cmp.Or(err, j.findInputs(args[1:])); err != nil {
		return err
	}
	if s.left = math.MaxInt; j.given("shard") {
		total, err := countSequences(j, args[1:])
		if err != nil {
			return err
		}
		o.shard.start(j)
		from, to := o.shard.span(total)
		s.skip, s.left = from, to-from
	}
	if s.db, err = o.database(j, args[0]); err != nil {
		return err
	}
	if s.searcher, err = dna.NewSearcher(j.ctx, s.db, options); err != nil {
		return err
	}
	built := time.Now()
	if s.print, err = startHits(j, s.db); err != nil {
		return err
	}
	if tableFile != nil {
		s.table, s.files = dna.NewOTUTable(s.db), map[string][]string{}
	}
	j.progress("queries", 0)
	for _, path := range args[1:] {
		if err := s.searchFile(path); err != nil {
			return err
		}
	}
	j.stat("targets", s.db.Len())
	j.stat("read and build", built.Sub(j.began).Round(time.Microsecond))
	j.stat("search", time.Since(built).Round(time.Microsecond))
	j.stat("distances", s.searcher.Evaluations())
	if o.unambiguous {
		j.note("%d of %d queries had no hit, or no single best one", s.missed, s.queries)
	} else {
		j.note("%d of %d queries had no hit", s.missed, s.queries)
	}
	if tableFile == nil {
		return nil
	}
	return s.writeTable(tableFile, o.otuTable)
}

func (s *dnaSearch) writeTable(file *bufio.Writer, path string) error {
	for _, sample := range slices.Sorted(maps.Keys(s.files)) {
		if paths := s.files[sample]; len(paths) > 1 {
			s.job.note("the files %s have one name, so they are one sample, %s", strings.Join(paths, " and "), sample)
		}
	}
	if output.Suffix(path) == ".csv" {
		return s.table.WriteCSV(file)
	}
	return s.table.Write(file)
}

func (s *dnaSearch) searchFile(path string) error {
	in, err := s.job.openSequences(path)
	if err != nil {
		return err
	}
	defer in.Close()
	before := s.queries
	records, batch := in.Sequences(), []numberedRead(nil)
	for ; s.skip > 0 && records.Next(); s.skip-- {
		records.Release()
	}
	for s.left > 0 {
		if batch = readBatch(batch, records, s.left, s.job.threads); len(batch) == 0 {
			break
		}
		s.left -= len(batch)
		if err := s.answer(in, batch); err != nil {
			return err
		}
		if err := s.account(in, batch, path); err != nil {
			return err
		}
	}
	if s.table != nil && s.queries == before {
		s.table.AddSample(sampleName(path))
	}
	return records.Err()
}

func (s *dnaSearch) answer(in *corpora.Input, batch []numberedRead) error {
	s.best = slices.Grow(s.best[:0], len(batch))[:len(batch)]
	return s.job.parallelRows(len(batch), func(run *parallel.Run, b *rows.Buffer) (err error) {
		var hits []dna.Hit
		for i := range run.All {
			if hits, err = s.searcher.Search(hits[:0], batch[i].Letters); err == nil {
				err = s.print(b, s.db, batch[i].Sequence, hits)
			}
			if err != nil {
				return in.Errorf(batch[i].line, "%w", err)
			}
			if s.best[i] = -1; len(hits) > 0 {
				s.best[i] = hits[0].Target
			}
		}
		return nil
	})
}

// account adds a batch that has been answered to the counts and the side files.
func (s *dnaSearch) account(in *corpora.Input, batch []numberedRead, path string) error {
	s.queries += len(batch)
	fileSample, named := sampleName(path), false
	for i, query := range batch {
		if s.best[i] < 0 {
			if s.missed++; s.unmatched != nil {
				writeSequence(s.unmatched, query.Sequence, query.fastq && !s.unmatchedAsFASTA)
			}
		}
		if s.table == nil {
			continue
		}
		size, err := dna.Abundance(query.Title)
		if err != nil {
			return in.Errorf(batch[i].line, "%w", err)
		}
		sample, _ := dna.Annotation(query.Title, "sample")
		named = named || sample == ""
		if sample = cmp.Or(sample, fileSample); s.best[i] < 0 {
			s.table.AddSample(sample)
		} else {
			s.table.Add(sample, s.best[i], size)
		}
	}
	if named && !slices.Contains(s.files[fileSample], path) {
		s.files[fileSample] = append(s.files[fileSample], path)
	}
	return nil
}

// sampleName returns a file's name without its compression and format suffixes.
// Other dots stay, so that gut.1.fq and gut.2.fq are two samples.
func sampleName(path string) string {
	if path == "-" {
		return "stdin"
	}
	name := filepath.Base(path)
	if slices.Contains([]string{".gz", ".bgz", ".zst", ".zstd", ".xz", ".bz2"}, strings.ToLower(filepath.Ext(name))) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}
