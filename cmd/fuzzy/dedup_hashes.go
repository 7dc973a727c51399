package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/internal/report"
	"github.com/fuzzy/fuzzy/metrics"
)

type dedupHashesOptions struct {
	dedupFlags
	distance       int
	against, index string
}

func newDedupHashesCommand() *cobra.Command {
	var o dedupHashesOptions
	cmd := &cobra.Command{
		Use:   "hashes LIST -d D",
		Short: "Find hashes that differ in few bits, exactly",
		Long: `Find hashes that differ in few bits, exactly.

LIST has one hexadecimal code a line, such as a picture's perceptual hash, and
after it any id; the default id is the line. All codes have the same width.

Prints each duplicate's id, the id of the code kept for it, and the number of
bits in which they differ.`,
		Example: `  fuzzy dedup hashes photos.txt -d 8
  fuzzy dedup hashes uploads.txt -d 31 --against known.txt`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().IntVarP(&o.distance, "distance", "d", 0, "duplicates differ in at most `D` bits")
	cmd.Flags().StringVar(&o.against, "against", "", "compare only with the codes in `LIST`, which are never dropped")
	o.add(cmd)
	addDedupIndexFlag(cmd, &o.index)
	return withJob(cmd, o.run)
}

// readHashes reads a list, or opens the index that was saved of one. row is as
// for [corpora.Input.Hashes].
func readHashes(j *job, path string, row func(code int, raw string)) (*corpora.Hashes, *dedup.HashIndex, error) {
	in, file, err := j.source(path, "hashes")
	if err != nil {
		return nil, nil, err
	}
	if file == nil {
		hashes, err := in.Hashes(row)
		return hashes, nil, err
	}
	saved, err := dedup.LoadHashIndex(j.ctx, file, j.threads)
	if err != nil {
		return nil, nil, err
	}
	for i := 0; row != nil && i < len(saved.Hashes.Codes); i++ {
		line := saved.Hashes.Text(i)
		if id := hashID(saved.Hashes, i).text; id != "" {
			line += " " + id
		}
		row(i, line+"\n")
	}
	return saved.Hashes, saved, nil
}

// saveHashes is "fuzzy index --for hashes".
func saveHashes(j *job, path string) error {
	hashes, index, err := readHashes(j, path, nil)
	if err == nil && index == nil {
		index, err = dedup.NewHashIndex(j.ctx, hashes, j.threads)
	}
	if err != nil {
		return err
	}
	j.stat("hashes", len(hashes.Codes))
	return index.Save(j.out)
}

func hashID(h *corpora.Hashes, i int) itemID {
	if h.IDs == nil {
		return itemID{number: h.Lines[i]}
	}
	return itemID{h.IDs[i], h.Lines[i]}
}

func (o *dedupHashesOptions) run(j *job, args []string) error {
	if !j.given("distance") {
		return errors.New("say in how many bits duplicates may differ, with -d; -d 0 finds equal codes")
	}
	if o.distance < 0 {
		return fmt.Errorf("-d is %d; it must not be negative", o.distance)
	}
	method, err := dedupMethod(o.index, metrics.BitHamming)
	if err := cmp.Or(err, checkReference(args[0], o.against), o.start(j)); err != nil {
		return err
	}
	var header string
	var raws []string
	var keepRaw func(code int, raw string)
	if o.unique {
		if err := checkOwnFormat(j, corpora.TextLines); err != nil {
			return err
		}
		keepRaw = func(code int, raw string) {
			if code < 0 {
				header += raw
			} else {
				raws = append(raws, raw)
			}
		}
	}
	list, saved, err := readHashes(j, args[0], keepRaw)
	if err != nil {
		return err
	}
	reference, codes := new(corpora.Hashes), list.Codes
	if o.against != "" {
		if reference, saved, err = o.readReference(j, args[0], list); err != nil {
			return err
		}
		codes = slices.Concat(reference.Codes, codes)
	}
	first := len(reference.Codes)
	finder, err := dedup.Hashes(codes, dedup.HashOptions{
		Options:  dedup.Options{Reference: first, Threads: j.threads, Progress: progressOf(j, "hashes")},
		Distance: o.distance, Method: method, Index: saved,
	})
	if err != nil {
		return err
	}
	locate := func(item int) (*corpora.Hashes, int) {
		if item < first {
			return reference, item
		}
		return list, item - first
	}
	return o.finish(j, finder, &dedupItems{
		noun: "hashes", count: len(codes), reference: first, scoreName: "distance",
		id:        func(item int) itemID { return hashID(locate(item)) },
		writeKept: func(dropped []bool) error { return o.writeRaw(j, args[0], header, raws, dropped[first:]) },
		page:      report.Page{Kind: report.Codes, Title: "Near-duplicates in " + args[0], Columns: []string{"code"}},
		show:      showCells(func(item int) []string { return []string{(*corpora.Hashes).Text(locate(item))} }),
	})
}

func (o *dedupHashesOptions) readReference(j *job, listPath string, list *corpora.Hashes) (*corpora.Hashes, *dedup.HashIndex, error) {
	reference, saved, err := readHashes(j, o.against, nil)
	switch {
	case err != nil:
	case len(reference.Codes) == 0:
		err = errEmptyReference(o.against, "hashes")
	case len(list.Codes) > 0 && list.Bits != reference.Bits:
		err = fmt.Errorf("%s has codes of %d bits, but %s of %d", listPath, list.Bits, o.against, reference.Bits)
	}
	return reference, saved, err
}
