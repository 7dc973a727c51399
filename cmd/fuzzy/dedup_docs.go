package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/corpora/parquet"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/distributed"
	"github.com/fuzzy/fuzzy/internal/report"
	"github.com/fuzzy/fuzzy/metrics"
)

type dedupDocsOptions struct {
	dedupFlags
	threshold         float64
	shingle           int
	field, id, index  string
	lines, wholeFiles bool
	against           []string
}

func newDedupDocsCommand() *cobra.Command {
	var o dedupDocsOptions
	cmd := &cobra.Command{
		Use:   "docs PATH...",
		Short: "Find near-duplicate documents, exactly",
		Long: `Find near-duplicate documents, exactly.

Two documents' similarity is the share of their shingles, or runs of 5 words,
that both have. Each row of a .jsonl or .parquet file, or of a .csv file named
directly, is a document; any other text file is one. Folders are read whole.

Prints each duplicate's id, the id of the document kept for it, and their
similarity.`,
		Example: `  fuzzy dedup docs notes/ --report duplicates.html
  fuzzy dedup docs train.jsonl --unique -o clean.jsonl
  fuzzy dedup docs shards/ --against test.jsonl --unique --out-dir clean/
  fuzzy dedup docs titles.txt --lines --shingle 2 --threshold 0.6`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.Float64Var(&o.threshold, "threshold", dedup.DefaultThreshold, "the least similarity `S` of duplicates, above 0 and at most 1")
	flags.IntVar(&o.shingle, "shingle", dedup.DefaultShingle, "compare runs of `N` words")
	flags.StringVar(&o.field, "field", "", "take each row's text from `FIELD` (default text)")
	flags.StringVar(&o.id, "id", "", "take each row's id from `FIELD` (default path:row)")
	flags.BoolVar(&o.lines, "lines", false, "make each line a document")
	flags.BoolVar(&o.wholeFiles, "files", false, "make each file a document, whatever its format")
	flags.StringArrayVar(&o.against, "against", nil, "compare only with the documents at `PATH`, which are never dropped")
	o.add(cmd)
	addDedupIndexFlag(cmd, &o.index)
	return withJob(cmd, o.run)
}

// A documentRun is one run of "dedup docs".
type documentRun struct {
	*dedupDocsOptions
	job            *job
	reading        corpora.DocumentOptions
	files          []*corpora.DocumentFile
	referenceFiles int // so many of files come first, from --against
	ids            documentIDs
}

func documentReading(j *job, field, id string) corpora.DocumentOptions {
	return corpora.DocumentOptions{
		Options: j.reading, Field: field, ID: id, Parquet: parquet.Documents, Threads: j.threads, Admit: j.readsFile,
		Warn: func(err error) { j.note("fuzzy: warning: %v", err) },
	}
}

func (o *dedupDocsOptions) run(j *job, paths []string) error {
	if o.shingle < 1 {
		return fmt.Errorf("--shingle is %d; it must be at least 1", o.shingle)
	}
	method, err := dedupMethod(o.index, metrics.Jaccard)
	if err := cmp.Or(err, j.atMostOne("lines", "files", "field"), j.atMostOne("lines", "files", "id"),
		checkThresholdFlag(j, o.threshold), o.start(j)); err != nil {
		return err
	}
	collectOften()
	r := &documentRun{dedupDocsOptions: o, job: j, reading: documentReading(j, o.field, o.id)}
	defer r.close()
	if err := r.list(paths); err != nil {
		return err
	}
	corpus, err := dedup.NewCorpus(dedup.DocumentOptions{
		Options:   dedup.Options{Threads: j.threads, Progress: progressOf(j, "documents")},
		Threshold: o.threshold, Shingle: o.shingle, Method: method,
	})
	if err != nil {
		return err
	}
	reference, err := r.read(corpus)
	if err != nil {
		return err
	}
	finder, err := corpus.Finish(j.ctx)
	if err != nil {
		return err
	}
	return o.finish(j, finder, &dedupItems{
		noun: "documents", count: len(r.ids.rows), reference: reference, id: r.idOf,
		scoreName: "similarity", decimals: distributed.SimilarityDecimals, ownScore: 1, writeKept: r.writeKept, show: r.show,
		page: report.Page{Kind: report.Documents, Title: "Near-duplicates in " + strings.Join(paths[:min(len(paths), 3)], ", "), Summary: shownDocuments},
	})
}

func (r *documentRun) list(paths []string) error {
	format := corpora.DetectFormat
	if r.lines {
		format = corpora.TextLines
	} else if r.wholeFiles {
		format = corpora.WholeFile
	}
	reference, err := corpora.ListDocuments(r.against, format)
	if err != nil {
		return err
	}
	inputs, err := corpora.ListDocuments(paths, format)
	if err != nil {
		return err
	}
	if len(reference) > 0 && len(inputs) > 0 {
		if reference, inputs = corpora.SeparateDocuments(reference, inputs); len(inputs) == 0 {
			return errOwnReference(strings.Join(paths[:min(len(paths), 3)], ", "))
		}
	}
	r.files, r.referenceFiles = append(reference, inputs...), len(reference)
	for i, f := range r.files {
		if f.InFolder { // it is checked against the outputs as it is opened
			continue
		}
		if err := r.job.reads(f.Path); err != nil {
			return err
		}
		if readAgain := r.report != nil || r.unique && i >= len(reference); readAgain {
			if err := f.Spool(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *documentRun) close() {
	for _, f := range r.files {
		_ = f.Close() // a temporary copy
	}
}

// read adds all documents to corpus, and returns how many are the reference.
func (r *documentRun) read(corpus *dedup.Corpus) (reference int, err error) {
	bar, bytes := r.job.progress("documents read", 0), 0
	var texts []string
	readFiles := func(first, end int) error {
		return corpora.ReadDocuments(r.job.ctx, r.files[first:end], r.reading, func(batch []corpora.Document) error {
			texts = texts[:0]
			for _, d := range batch {
				r.ids.add(first+d.File, d.Row, d.ID)
				texts, bytes = append(texts, d.Text), bytes+len(d.Text)
			}
			bar.add(len(batch))
			return corpus.Add(r.job.ctx, texts...)
		})
	}
	if err := readFiles(0, r.referenceFiles); err != nil {
		return 0, err
	}
	if reference = corpus.Len(); reference == 0 && len(r.against) > 0 {
		return 0, errEmptyReference(strings.Join(r.against, ", "), "documents")
	}
	corpus.EndReference()
	if err := readFiles(r.referenceFiles, len(r.files)); err != nil {
		return 0, err
	}
	r.job.stat("bytes of text", bytes)
	r.explainReading(corpus.Len())
	return reference, nil
}

func errEmptyReference(path, noun string) error {
	return fmt.Errorf("%s: the reference has no %s to compare with", path, noun)
}

func (r *documentRun) explainReading(documents int) {
	skipped := 0
	for _, f := range r.files {
		if f.Format == corpora.NotADocument {
			skipped++
		}
	}
	if skipped > 0 {
		r.job.note("skipped %d of %d files, as they hold no text", skipped, len(r.files))
	}
	if len(r.files) == r.referenceFiles {
		r.job.note("found no files to read")
	}
	if documents == 1 && len(r.files) == 1 && r.files[0].Format == corpora.WholeFile {
		r.job.note("%s is one document; to compare its lines, say --lines", r.files[0].Path)
	}
}

// documentIDs say where each document came from, without a pointer for each.
type documentIDs struct {
	firstOfFile []int // the first document of each file, as far as any has come
	rows        []int
	names       []byte // from --id, end to end
	nameEnds    []int
}

func (ids *documentIDs) add(file, row int, name string) {
	for len(ids.firstOfFile) <= file {
		ids.firstOfFile = append(ids.firstOfFile, len(ids.rows))
	}
	if name != "" || ids.nameEnds != nil {
		ids.names = append(ids.names, name...)
		ids.nameEnds = append(append(ids.nameEnds, make([]int, len(ids.rows)-len(ids.nameEnds))...), len(ids.names))
	}
	ids.rows = append(ids.rows, row)
}

func (ids *documentIDs) ofFile(file int) (first, end int) {
	start := func(file int) int {
		if file < len(ids.firstOfFile) {
			return ids.firstOfFile[file]
		}
		return len(ids.rows)
	}
	return start(file), start(file + 1)
}

func (ids *documentIDs) file(document int) int {
	next, _ := slices.BinarySearch(ids.firstOfFile, document+1)
	return next - 1
}

func (ids *documentIDs) name(document int) string {
	switch {
	case ids.nameEnds == nil:
		return ""
	case document == 0:
		return string(ids.names[:ids.nameEnds[0]])
	}
	return string(ids.names[ids.nameEnds[document-1]:ids.nameEnds[document]])
}

func (r *documentRun) idOf(document int) itemID {
	if name := r.ids.name(document); name != "" {
		return itemID{text: name}
	}
	path := r.files[r.ids.file(document)].Path
	if row := r.ids.rows[document]; row > 0 {
		return itemID{text: path + ":" + strconv.Itoa(row)}
	}
	return itemID{text: path}
}

// A page with the differences of every duplicate could be too large to open.
const (
	mostShownOfGroup = 20
	mostShown        = 2000
	shownDocuments   = "Differences are shown for up to 20 duplicates of a group, and 2,000 in all."
)

// show reads the texts of a report again.
func (r *documentRun) show(groups [][]report.Member, documents [][]int) error {
	type place struct{ file, row int }
	wanted, files, left := map[place]*report.Member{}, []int{}, mostShown
	for g := 0; g < len(groups) && left > 0; g++ {
		shown := min(len(groups[g])-1, mostShownOfGroup, left)
		left -= shown
		for m, document := range documents[g][:shown+1] {
			file := r.ids.file(document)
			wanted[place{file, r.ids.rows[document]}], files = &groups[g][m], append(files, file)
		}
	}
	slices.Sort(files)
	reading := r.reading
	reading.Warn, reading.Admit = nil, nil
	for _, file := range slices.Compact(files) {
		err := corpora.ReadDocuments(r.job.ctx, r.files[file:file+1], reading, func(batch []corpora.Document) error {
			for _, d := range batch {
				if member := wanted[place{file, d.Row}]; member != nil {
					member.Cells = []string{strings.Clone(corpora.Normalize(d.Text))}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
