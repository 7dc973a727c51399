package dna_test

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/search"
)

func TestDamageIsFoundOnFirstUse(t *testing.T) {
	const block = 4096
	made := corpora.NewSequencer(1)
	genes, genome := made.Species(300, 200, 0.1), []corpora.Sequence{{Title: "genome", Letters: made.Bases(100_000)}}
	for name, targets := range map[string][]corpora.Sequence{"genes": genes, "genome": genome} {
		var file bytes.Buffer
		if err := must(dna.NewDatabase(targets, dna.DNA)).Save(t.Context(), &file, 1); err != nil {
			t.Fatal(err)
		}
		saved, reads := file.Bytes(), made.Reads(targets, 3, 100, 0.01)
		for i, options := range []dna.SearchOptions{{Limit: dna.Identity(0.95)}, {Count: dna.All, Limit: dna.Identity(0.8)}, {Hamming: true, Limit: dna.Identity(0.9)}} {
			find := func() ([]dna.Hit, error) {
				f, err := search.OpenBytes(name, saved)
				if err != nil {
					return nil, err
				}
				db, err := dna.Load(f)
				if err != nil {
					return nil, err
				}
				return must(dna.NewSearcher(t.Context(), db, options)).Search(nil, reads[i].Letters)
			}
			want, unused := must(find()), 0
			for start := block; start+block < len(saved); start += block {
				invert(saved[start:][:block])
				got, err := find()
				invert(saved[start:][:block])
				if err == nil && reflect.DeepEqual(got, want) {
					unused++
				} else if !errors.Is(err, search.ErrDamaged) || len(got) > 0 {
					t.Fatalf("%s, %+v: damage at byte %d gave %v and %v", name, options, start, got, err)
				}
			}
			if i == 0 && (len(want) == 0 || 2*unused < len(saved)/block) {
				t.Errorf("%s: %d hits, and only %d of %d blocks were left unread", name, len(want), unused, len(saved)/block)
			}
		}
	}
}

func invert(data []byte) {
	for i := range data {
		data[i] ^= 0xFF
	}
}
