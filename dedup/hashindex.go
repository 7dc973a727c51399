package dedup

import (
	"context"
	"fmt"
	"io"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// A HashIndex is a list of hashes with its sieve, which can be saved.
// Goroutines may share it.
type HashIndex struct {
	// Hashes is the list. The caller must not change it.
	Hashes *corpora.Hashes
	index  *search.Index[[]uint64]
}

// NewHashIndex indexes a list on at most so many threads; 0 means all.
func NewHashIndex(ctx context.Context, hashes *corpora.Hashes, threads int) (*HashIndex, error) {
	index, err := search.Build(ctx, hashes.Codes, sieve.Bits(), search.Options{Threads: threads})
	if err != nil {
		return nil, err
	}
	return &HashIndex{hashes, index}, nil
}

// Search appends the codes within the limits to dst, nearest first. An ID is a
// position in the list.
func (x *HashIndex) Search(dst []search.Neighbor, code []uint64, l search.Limits) ([]search.Neighbor, error) {
	return x.index.Search(dst, code, l)
}

type savedHashes struct{ *HashIndex }

func (x savedHashes) Sections(s *search.Sections) {
	search.Value(s, &x.Hashes.Bits)
	search.Section(s, &x.Hashes.Lines)
	search.Items(s, &x.Hashes.IDs)
	x.index.Sections(s)
	if !s.Loading() || s.Err() != nil {
		return
	}
	h := x.Hashes
	if len(h.IDs) == 0 {
		h.IDs = nil
	}
	if x.index.NextID() != len(h.Lines) || h.IDs != nil && len(h.IDs) != len(h.Lines) || h.Bits < 0 || h.Bits > corpora.MaxHashBits {
		s.Fail(search.ErrDamaged)
		return
	}
	h.Codes = make([][]uint64, len(h.Lines))
	for id := range h.Codes {
		h.Codes[id], _ = x.index.Item(id)
	}
}

// Save writes the index in a form that [LoadHashIndex] maps back.
func (x *HashIndex) Save(w io.Writer) error {
	return search.Save(w, savedHashes{x}, search.Settings{"for": "hashes"})
}

// LoadHashIndex returns the index that [HashIndex.Save] wrote to f, which must
// stay open while it is used. It checks all of f for damage.
func LoadHashIndex(ctx context.Context, f *search.File, threads int) (*HashIndex, error) {
	if f.Settings()["for"] != "hashes" {
		return nil, fmt.Errorf("%s is not an index of hashes", f.Name())
	}
	x, err := NewHashIndex(ctx, new(corpora.Hashes), threads)
	if err != nil {
		return nil, err
	}
	if err := f.Verify(); err != nil {
		return nil, err
	}
	if err := f.Load(savedHashes{x}); err != nil {
		return nil, err
	}
	return x, nil
}
