package fuzzy_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fuzzy/fuzzy"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func ExampleOpen() {
	folder, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "words.idx")
	file, _ := os.Create(path)
	_ = fuzzy.NewIndex([]string{"kitten", "sitting"}).Save(file, fuzzy.Source{})
	_ = file.Close()

	saved, _ := fuzzy.Open(path, fuzzy.Options{})
	defer saved.Close()
	found, _ := saved.Search(nil, "sittin", search.Within(1))
	for _, n := range found {
		fmt.Println(saved.Entry(n.ID))
	}
	// Output: sitting 2 <nil>
}

func savedWords(t *testing.T, n int, options fuzzy.Options) (index *fuzzy.Index, words []string, data []byte) {
	t.Helper()
	random := rand.New(rand.NewPCG(7, 8))
	var source fuzzy.Source
	for id := range n {
		word := make([]rune, 3+random.IntN(6))
		for i := range word {
			word[i] = []rune("abcdAé")[random.IntN(6)]
		}
		words, source.Lines = append(words, string(word)), append(source.Lines, 2*id+1)
	}
	index, err := fuzzy.Build(t.Context(), words, options)
	var file bytes.Buffer
	if err == nil {
		err = index.Save(&file, source)
	}
	if err != nil {
		t.Fatal(err)
	}
	return index, words, file.Bytes()
}

func loadWords(data []byte, options fuzzy.Options) (*fuzzy.Saved, error) {
	file, err := search.OpenBytes("words.idx", data)
	if err != nil {
		return nil, err
	}
	return fuzzy.Load(file, options)
}

func TestSavedIndexKeepsItsOptions(t *testing.T) {
	all := []fuzzy.Options{
		{Metric: metrics.OSA, Prepare: []int{1, 2}},
		{Metric: metrics.JaroWinkler},
		{Metric: metrics.Prefix{Edit: metrics.OSA}, Fold: metrics.Fold{Accents: true}},
	}
	for _, engine := range fuzzy.IndexNames() {
		all = append(all, fuzzy.Options{Index: engine, Fold: metrics.Fold{Case: true}})
	}
	for _, options := range all {
		index, words, data := savedWords(t, 200, options)
		saved, err := loadWords(data, fuzzy.Options{})
		if err != nil {
			t.Fatalf("%+v: %v", options, err)
		}
		opened, err := saved.Verified()
		if err != nil {
			t.Fatal(err)
		}
		for _, query := range words[:10] {
			if got, want := opened.Nearest(query+"a", 7), index.Nearest(query+"a", 7); !slices.Equal(got, want) {
				t.Fatalf("%+v: got %v, want %v", options, got, want)
			}
		}
		if _, err := loadWords(data, options); err != nil {
			t.Errorf("%+v given again: %v", options, err)
		}
		for _, other := range []fuzzy.Options{{Metric: metrics.Indel}, {Fold: metrics.Fold{Case: true, Accents: true}}} {
			if _, err := loadWords(data, other); !errors.Is(err, search.ErrMismatch) {
				t.Errorf("%+v opened as %+v: %v", options, other, err)
			}
		}
	}
}

func TestDamageNeverChangesAnEntryOrItsLine(t *testing.T) {
	_, words, data := savedWords(t, 6000, fuzzy.Options{Prepare: []int{1}})
	answer := func() (text string, err error) {
		saved, err := loadWords(data, fuzzy.Options{})
		if err != nil {
			return "", err
		}
		found, err := saved.Search(nil, words[4000], search.Within(1))
		for _, n := range found {
			entry, line, failed := saved.Entry(n.ID)
			text, err = text+fmt.Sprintln(entry, line, n.Distance), errors.Join(err, failed)
		}
		return text, err
	}
	want, err := answer()
	if err != nil || want == "" {
		t.Fatal(want, err)
	}
	unharmed := 0
	for block := range slices.Chunk(data[4096:], 4096) {
		sound := slices.Clone(block)
		for i := range block {
			block[i]++
		}
		if got, err := answer(); err == nil && got == want {
			unharmed++
		} else if !errors.Is(err, search.ErrDamaged) {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
		copy(block, sound)
	}
	if unharmed < len(data)/4096/4 {
		t.Errorf("one query read all but %d of %d blocks", unharmed, len(data)/4096)
	}
}
