package searchtest

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

// testSaved opens a saved index that has been added to and removed from. An
// index that cannot be saved must say so.
func (s suite[T]) testSaved(t *testing.T) {
	items := s.items[:min(len(s.items), 400)]
	cut := len(items) - max(1, len(items)/8)
	index := s.build(t, items[:cut], 1)
	if _, err := index.Add(t.Context(), items[cut:]...); err != nil {
		t.Fatal(err)
	}
	index.Remove(1)
	var file bytes.Buffer
	if err := search.Save(&file, index, nil); errors.Is(err, search.ErrOpaque) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	saved := slices.Clone(file.Bytes())
	opened, err := open(saved, s.method)
	if err != nil {
		t.Fatal(err)
	}
	if err := compare(opened, s.oracle(items), s.someQueries(4), func(id int) bool { return id != 1 }); err != nil {
		t.Fatal(err)
	}
	for id, want := range items {
		if got, ok := opened.Item(id); ok != (id != 1) || ok && !sameItem(got, want) {
			t.Fatalf("item %d is %v (%v), want %v", id, got, ok, want)
		}
	}
	if !bytes.Equal(saved, file.Bytes()) {
		t.Fatal("searching wrote to the file")
	}
	Damage(t, saved, s.method, s.someQueries(2), search.Nearest(3))
}

func open[T any](saved []byte, method search.Method[T]) (*search.Index[T], error) {
	file, err := search.OpenBytes("saved", saved)
	if err != nil {
		return nil, err
	}
	return search.Load(file, method, search.Options{Threads: 1})
}

// sameItem takes an empty slice and a nil one for the same.
func sameItem[T any](a, b T) bool {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	return x.Kind() == reflect.Slice && x.Len()+y.Len() == 0 || reflect.DeepEqual(a, b)
}

// Damage spoils the blocks of a saved index one at a time, up to some hundreds
// of them, and demands of each query either the sound index's answer or an
// error. It finds a missing [search.Touch], and finds it best in an index large
// enough that its sections share few blocks.
func Damage[T any](t *testing.T, saved []byte, method search.Method[T], queries []T, limits ...search.Limits) {
	t.Helper()
	sound, err := open(slices.Clone(saved), method)
	if err != nil {
		t.Fatal(err)
	}
	const block = 4096
	step := block * int(math.Ceil(float64(len(saved))/block/256))
	for _, query := range queries {
		for _, l := range limits {
			want, err := sound.Search(nil, query, l)
			if err != nil {
				t.Fatal(err)
			}
			for start := 0; start < len(saved); start += step {
				spoil := saved[start:min(start+block, len(saved))]
				invert(spoil)
				right, err := answersAlike(sound, saved, method, query, l, want)
				invert(spoil)
				if !right && !errors.Is(err, search.ErrDamaged) && !errors.Is(err, search.ErrNotSaved) {
					t.Fatalf("damage at byte %d changed the answer to %v with %+v; the error is %v", start, query, l, err)
				}
			}
		}
	}
}

func answersAlike[T any](sound *search.Index[T], saved []byte, method search.Method[T], query T, l search.Limits, want []search.Neighbor) (bool, error) {
	index, err := open(saved, method)
	if err != nil {
		return false, err
	}
	got, err := index.Search(nil, query, l)
	if err != nil {
		return false, err
	}
	return slices.Equal(got, want) && !slices.ContainsFunc(got, func(n search.Neighbor) bool {
		item, _ := index.Item(n.ID)
		original, _ := sound.Item(n.ID)
		return !sameItem(item, original)
	}), nil
}

func invert(data []byte) {
	for i := range data {
		data[i] ^= 0xFF
	}
}
