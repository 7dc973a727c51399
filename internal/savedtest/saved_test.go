// Package savedtest_test fuzzes the loaders of every kind of saved index.
package savedtest_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell"
)

// A kind saves a small index, and loads one to return a query of it.
type kind struct {
	save func(w io.Writer) error
	load func(f *search.File) (query func() (string, error), err error)
}

func words(ctx context.Context, options fuzzy.Options) kind {
	return kind{func(w io.Writer) error {
		index, err := fuzzy.Build(ctx, []string{"kitten", "mitten", "Sitting", "кот", "a", "receive"}, options)
		if err != nil {
			return err
		}
		index.Remove(4)
		return index.Save(w, fuzzy.Source{Lines: []int{1, 3, 4, 5, 6, 9}})
	}, func(f *search.File) (func() (string, error), error) {
		saved, err := fuzzy.Load(f, fuzzy.Options{Threads: 1})
		return func() (string, error) {
			found, err := saved.Search(nil, "bitten", search.Within(2))
			text, line, entryErr := saved.Entry(1)
			return fmt.Sprint(found, text, line), errors.Join(err, entryErr)
		}, err
	}}
}

func kinds(ctx context.Context) []kind {
	made := corpora.NewSequencer(1)
	targets := []dna.Sequence{{Title: "gene", Letters: made.Bases(90)}, {Title: "genome", Letters: made.Bases(4100)}}
	hashes := &corpora.Hashes{Bits: 64, Codes: [][]uint64{{1}, {3}, {255}}, IDs: []string{"a", "b", ""}, Lines: []int{1, 2, 3}}
	all := []kind{{func(w io.Writer) error {
		db, err := dna.NewDatabase(targets, dna.DNA)
		return errors.Join(err, db.Save(ctx, w, 1))
	}, func(f *search.File) (func() (string, error), error) {
		db, err := dna.Load(f)
		return func() (string, error) {
			searcher, err := dna.NewSearcher(ctx, db, dna.SearchOptions{Threads: 1})
			if err != nil {
				return "", err
			}
			hits, err := searcher.Search(nil, targets[1].Letters[900:960])
			return fmt.Sprint(hits), err
		}, err
	}}, {func(w io.Writer) error {
		d, err := spell.NewDictionary(ctx, []corpora.Word{{Text: "receive", Count: 9}, {Text: "new york"}, {Text: "café"}}, 1)
		return errors.Join(err, d.Save(w))
	}, func(f *search.File) (func() (string, error), error) {
		d, err := spell.OpenDictionary(f, 1)
		return func() (string, error) { return fmt.Sprint(d.Len()), nil }, err
	}}, {func(w io.Writer) error {
		index, err := dedup.NewHashIndex(ctx, hashes, 1)
		return errors.Join(err, index.Save(w))
	}, func(f *search.File) (func() (string, error), error) {
		index, err := dedup.LoadHashIndex(ctx, f, 1)
		return func() (string, error) {
			found, err := index.Search(nil, []uint64{7}, search.Within(2))
			return fmt.Sprint(found), err
		}, err
	}}, words(ctx, fuzzy.Options{Prepare: []int{1, 2}})}
	for _, index := range []string{"scan", "fst", "vp", "mtree", "laesa"} {
		all = append(all, words(ctx, fuzzy.Options{Index: index}))
	}
	return all
}

func (k kind) open(data []byte) (func() (string, error), error) {
	file, err := search.OpenBytes("saved", data)
	if err != nil {
		return nil, err
	}
	return k.load(file)
}

// patched changes a byte for each four of patches: a section, a place in it and a
// value. Small sections, which steer a loader, are so hit as often as large ones.
func patched(sound, patches []byte) []byte {
	le, data := binary.LittleEndian, slices.Clone(sound)
	bounds := []int{0, 24 + 16*int(le.Uint32(sound[12:]))}
	for entry := 24; entry < bounds[1]; entry += 16 {
		start := (bounds[len(bounds)-1] + 63) &^ 63
		bounds = append(bounds, start, start+int(le.Uint64(sound[entry:])))
	}
	for ; len(patches) >= 4; patches = patches[4:] {
		if section := bounds[2*int(patches[0])%len(bounds):]; section[1] > section[0] {
			data[section[0]+int(le.Uint16(patches[1:]))%(section[1]-section[0])] ^= patches[3]
		}
	}
	return data
}

// reseal gives the body of a file that was as long as sound right checksums.
func reseal(data, sound []byte) []byte {
	body := int(binary.LittleEndian.Uint64(sound[16:]))
	for at := 0; at < body; at += 4096 {
		binary.LittleEndian.PutUint32(data[body+at/4096*4:], crc32.Update(uint32(at/4096), crc32.IEEETable, data[at:min(at+4096, body)]))
	}
	return data
}

// Damage gives the sound answer or an error. Behind right checksums it is a
// forgery, which no search is proof against; but loading it must still end well.
func FuzzSaved(f *testing.F) {
	kinds := kinds(context.Background())
	sound, answers := make([][]byte, len(kinds)), make([]string, len(kinds))
	for i, k := range kinds {
		var file bytes.Buffer
		saveErr := k.save(&file)
		query, err := k.open(file.Bytes())
		if err = errors.Join(saveErr, err); err == nil {
			answers[i], err = query()
		}
		if sound[i] = file.Bytes(); err != nil {
			f.Fatal(i, err)
		}
		f.Add(uint8(i), []byte{2, 0, 0, 1, 3, 2, 0, 64})
		f.Add(uint8(i), []byte{9, 1, 0, 255})
	}
	f.Fuzz(func(t *testing.T, which uint8, patches []byte) {
		i := int(which) % len(kinds)
		data := patched(sound[i], patches)
		if query, err := kinds[i].open(data); err == nil {
			if got, err := query(); got != answers[i] && !errors.Is(err, search.ErrDamaged) {
				t.Errorf("got %s and %v, want %s", got, err, answers[i])
			}
		}
		_, _ = kinds[i].open(reseal(data, sound[i]))
	})
}
