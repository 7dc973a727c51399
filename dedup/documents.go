package dedup

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/internal/setsieve"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

// DefaultThreshold is the least similarity of two duplicate documents unless
// one is given.
const DefaultThreshold = 0.8

// DocumentOptions configure [Documents] and [NewCorpus]. The zero value is the
// right default.
type DocumentOptions struct {
	Options
	// Threshold is the least Jaccard similarity of two duplicates' shingles,
	// inclusive and at most 1. 0 means [DefaultThreshold].
	Threshold float64
	// Shingle is the number of words in a shingle. 0 means [DefaultShingle].
	Shingle int
	// Method, if not nil, replaces the sieve. It indexes by [metrics.Jaccard].
	Method search.Method[[]uint64]
}

// Documents compares texts by their shingles, as a [Shingler] makes them. For
// more text than should be in memory at once, use a [Corpus].
func Documents(ctx context.Context, texts []string, o DocumentOptions) (*Finder, error) {
	corpus, err := NewCorpus(o)
	if err != nil {
		return nil, err
	}
	if err := corpus.Add(ctx, texts...); err != nil {
		return nil, err
	}
	return corpus.Finish(ctx)
}

// A Corpus gathers documents a few at a time, and keeps only their shingles: 9
// bytes for each. It belongs to one goroutine.
type Corpus struct {
	options   DocumentOptions
	shinglers []Shingler // one for each thread
	documents int
	batch     setsieve.Batch
	sets      [][]uint64 // instead of batch, for another method
}

// NewCorpus returns an empty corpus.
func NewCorpus(o DocumentOptions) (*Corpus, error) {
	o.Threshold, o.Threads = cmp.Or(o.Threshold, DefaultThreshold), parallel.Threads(o.Threads)
	if err := setsieve.CheckThreshold(o.Threshold); err != nil {
		return nil, err
	}
	if o.Shingle < 0 {
		return nil, fmt.Errorf("a shingle cannot have %d words", o.Shingle)
	}
	return &Corpus{options: o, shinglers: slices.Repeat([]Shingler{{Size: o.Shingle}}, o.Threads)}, nil
}

// Len returns the number of documents so far.
func (c *Corpus) Len() int { return c.documents }

// EndReference makes the documents so far the [Options.Reference].
func (c *Corpus) EndReference() { c.options.Reference = c.documents }

// shingled holds the sets of a run of documents, end to end.
type shingled struct {
	ends     []int
	shingles []uint64
}

// Add adds documents, working on all threads if they are many. If ctx is done,
// it may have added only the first of them.
func (c *Corpus) Add(ctx context.Context, texts ...string) error {
	if err := checkCount(c.documents + len(texts)); err != nil {
		return err
	}
	if c.options.Threads == 1 || len(texts) == 1 {
		for i := 0; i < len(texts) && ctx.Err() == nil; i++ {
			c.keep(c.shinglers[0].shingle(texts[i]))
		}
		return ctx.Err()
	}
	return parallel.Ordered(ctx, len(texts), c.options.Threads, func(run *parallel.Run, out *shingled) error {
		out.ends, out.shingles = out.ends[:0], out.shingles[:0]
		for i := range run.All {
			out.shingles = c.shinglers[run.Worker].Append(out.shingles, texts[i])
			out.ends = append(out.ends, len(out.shingles))
		}
		return nil
	}, func(out *shingled) error {
		start := 0
		for _, end := range out.ends {
			c.keep(out.shingles[start:end])
			start = end
		}
		return nil
	})
}

func (c *Corpus) keep(set []uint64) {
	c.documents++
	if c.options.Method == nil {
		c.batch.Add(set)
		return
	}
	set = slices.Clone(set)
	slices.Sort(set)
	c.sets = append(c.sets, set)
}

// Finish readies the documents for comparison. The corpus must not be used again.
func (c *Corpus) Finish(ctx context.Context) (*Finder, error) {
	o := c.options
	if err := o.validate(c.documents); err != nil {
		return nil, err
	}
	c.shinglers = nil
	if o.Method != nil {
		return &Finder{&indexed[[]uint64]{
			Options: o.Options, items: c.sets, method: o.Method,
			limit: -o.Threshold, equal: -1, score: metrics.Jaccard.Similarity,
		}, o.Threshold, nil}, nil
	}
	sets, err := c.batch.Close(ctx, o.Threshold)
	if err != nil {
		return nil, err
	}
	return &Finder{&indexed[int]{
		Options: o.Options, items: sets.Candidates(), positions: sets.Candidates(), method: sets,
		limit: -o.Threshold, equal: -1, score: sets.Similarity,
	}, o.Threshold, nil}, nil
}
