package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/indexes"
)

func newDNACommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dna",
		Short: "Search, cluster, locate and align DNA and proteins",
		Long: `Search, cluster, locate and align DNA and proteins, losing no hit within the limit.

Input is FASTA or FASTQ, and an id is the title up to its first space. Letter case
is ignored, and U is T. Outside locate, a letter matches only itself.`,
		Example: `  fuzzy dna cluster *.fastq.gz --centroids otus.fa -o members.tsv
  fuzzy dna search otus.fa *.fastq.gz --otu-table table.tsv -o hits.tsv`,
	}
	cmd.AddCommand(newDNASearchCommand(), newDNAClusterCommand(), newDNALocateCommand(), newDNAAlignCommand())
	return cmd
}

// dnaFlags say how sequences are compared. Each command adds those that it has.
type dnaFlags struct {
	identity          float64
	edits, overhang   int
	hamming, protein  bool
	strand, indexName string
}

func (f *dnaFlags) addProtein(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.protein, "protein", false, "take the letters as amino acids: U is not T, and there is no minus strand")
}

func (f *dnaFlags) addMatching(cmd *cobra.Command, strand string) {
	flags := cmd.Flags()
	flags.IntVarP(&f.edits, "distance", "d", 0, "allow at most `D` edits")
	flags.BoolVar(&f.hamming, "hamming", false, "allow substitutions only")
	flags.StringVar(&f.strand, "strand", strand, "take the `STRANDS`: plus or both")
	_ = cmd.RegisterFlagCompletionFunc("strand", cobra.FixedCompletions([]string{"plus", "both"}, cobra.ShellCompDirectiveNoFileComp))
	f.addProtein(cmd)
}

// addTargets adds the flags of the commands that look for targets.
func (f *dnaFlags) addTargets(cmd *cobra.Command, strand string) {
	flags := cmd.Flags()
	flags.Float64Var(&f.identity, "identity", 0.97, "ask that 1 - edits / query length be at least `X`")
	f.addMatching(cmd, strand)
	flags.IntVar(&f.overhang, "overhang", 0, "let `N` letters at each end of the query hang past the target for free")
	flags.StringVar(&f.indexName, "index", "auto", "search by the index `NAME`: "+oneOf(dnaIndexNames()))
	_ = cmd.RegisterFlagCompletionFunc("index", cobra.FixedCompletions(dnaIndexNames(), cobra.ShellCompDirectiveNoFileComp))
}

func dnaIndexNames() []string {
	return append([]string{"auto", "scan", "sieve"}, indexes.StructureNames()...)
}

func (f *dnaFlags) check(j *job) error {
	switch f.strand = strings.ToLower(f.strand); {
	case f.strand != "plus" && f.strand != "both":
		return fmt.Errorf("--strand is %q; use plus or both", f.strand)
	case f.protein && f.strand == "both" && j.given("strand"):
		return errors.New("a protein has one strand, so --protein cannot go with --strand both")
	case j.given("identity") && j.given("distance"):
		return errors.New("give the limit as --identity or as -d, not both")
	case j.given("identity") && !(0 < f.identity && f.identity <= 1):
		return fmt.Errorf("--identity is %v; it must be above 0 and at most 1, such as 0.97", f.identity)
	case f.edits < 0:
		return fmt.Errorf("-d is %d; it must not be negative", f.edits)
	case f.overhang < 0:
		return fmt.Errorf("--overhang is %d; it must not be negative", f.overhang)
	}
	return nil
}

func (f *dnaFlags) alphabet() dna.Alphabet {
	if f.protein {
		return dna.Protein
	}
	return dna.DNA
}

func (f *dnaFlags) strands() dna.Strands {
	if strings.EqualFold(f.strand, "plus") {
		return dna.PlusStrand
	}
	return dna.BothStrands
}

func (f *dnaFlags) limit(j *job) dna.Limit {
	if j.given("distance") {
		return dna.Edits(f.edits)
	}
	return dna.Identity(f.identity)
}

// index reads --index. wholeFlag is the flag that metric indexes need.
func (f *dnaFlags) index(whole bool, wholeFlag string) (dna.Index, error) {
	name := strings.ToLower(f.indexName)
	structure, ok := indexes.Structure(name)
	switch {
	case name == "auto" || name == "sieve" || name == "scan":
		return dna.Index{Scan: name == "scan"}, nil
	case !ok:
		return dna.Index{}, fmt.Errorf("--index is %q; use %s", f.indexName, oneOf(dnaIndexNames()))
	case !whole || f.overhang > 0:
		return dna.Index{}, fmt.Errorf("--index %s needs a metric, which takes %s and no --overhang", name, wholeFlag)
	}
	return dna.Index{Structure: structure}, nil
}

// database reads the targets of a search, or a genome. A saved one knows
// whether it holds proteins.
func (f *dnaFlags) database(j *job, path string) (*dna.Database, error) {
	in, file, err := j.source(path, "dna")
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return dna.ReadDatabase(in, f.alphabet())
	}
	if err := j.inherit(file, nil); err != nil {
		return nil, err
	}
	if f.protein && f.strand == "both" && j.given("strand") {
		return nil, fmt.Errorf("--strand both contradicts %s, which holds proteins", file.Name())
	}
	return dna.Load(file)
}

// openSequences opens FASTA or FASTQ, or a saved database as the FASTA of its targets.
func (j *job) openSequences(path string) (*corpora.Input, error) {
	in, file, err := j.source(path, "dna")
	if file == nil {
		return in, err
	}
	db, err := dna.Load(file)
	if err != nil {
		return nil, err
	}
	if protein, _ := j.cmd.Flags().GetBool("protein"); protein && db.Alphabet() != dna.Protein {
		return nil, contradiction(file, "protein", "protein", "true")
	}
	var fasta bytes.Buffer
	w := bufio.NewWriter(&fasta)
	for i := range db.Len() {
		letters, err := db.Letters(i)
		if err != nil {
			return nil, err
		}
		writeSequence(w, dna.Sequence{Title: db.Title(i), Letters: letters}, false)
	}
	_ = w.Flush()
	return corpora.NewInput(file.Name(), &fasta, corpora.Options{})
}

// save is fuzzy index --for dna.
func (f *dnaFlags) save(j *job, path string) error {
	db, err := f.database(j, path)
	if err != nil {
		return err
	}
	j.stat("targets", db.Len())
	return db.Save(j.ctx, j.out, j.threads)
}

// findInputs reports a missing file before long work, and opens none: there may
// be more than the system lets a process hold, and a pipe opens only once.
func (j *job) findInputs(paths []string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			_, err = j.open(path)
			return err
		}
	}
	return nil
}

// countSequences reads files through, which must allow reading them again.
func countSequences(j *job, paths []string) (total int, err error) {
	for _, path := range paths {
		if err := countable(path); err != nil {
			return 0, err
		}
		in, err := j.openSequences(path)
		if err != nil {
			return 0, err
		}
		records := in.Sequences()
		for ; records.Next(); records.Release() {
			total++
		}
		if err := cmp.Or(records.Err(), in.Close()); err != nil {
			return 0, err
		}
	}
	return total, nil
}

// A numberedRead is a record with the line where it starts.
type numberedRead struct {
	dna.Sequence
	line  int
	fastq bool
}

// readBatch replaces a batch by enough records to keep the threads busy, but no
// more than most.
func readBatch(batch []numberedRead, records *corpora.Sequences, most, threads int) []numberedRead {
	batch = batch[:0]
	records.Release()
	for bytes := 0; len(batch) < most && (bytes < threads*batchBytes || len(batch) < threads) && records.Next(); {
		batch = append(batch, numberedRead{records.Sequence(), records.Line(), records.IsFASTQ()})
		bytes += recordBytes(records.Sequence())
	}
	return batch
}

// batchBytes is how much input each thread gets at a time.
const batchBytes = 1 << 20

func recordBytes(s dna.Sequence) int { return 64 + len(s.Title) + len(s.Letters) + len(s.Quality) }

// writeSequence writes FASTQ or FASTA, unwrapped. The writer keeps any error.
func writeSequence(w *bufio.Writer, s dna.Sequence, fastq bool) {
	parts := [...]string{">", s.Title, "\n", s.Letters, "", "", "\n"}
	if fastq {
		parts[0], parts[4], parts[5] = "@", "\n+\n", s.Quality
	}
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

// createIfNamed is create for a file that a flag may name.
func (j *job) createIfNamed(path string) (*bufio.Writer, error) {
	if path == "" {
		return nil, nil
	}
	return j.create(path)
}

func strandSign(minus bool) string {
	if minus {
		return "-"
	}
	return "+"
}
