package search_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/search"
)

var byGap = search.Scan(search.Func(func(a, b float64) float64 { return math.Abs(a - b) }))

func ExampleSave() {
	index, _ := search.Build(context.Background(), []float64{3, 10, 25}, byGap, search.Options{})
	var saved bytes.Buffer // usually a file, which OpenFile then maps
	_ = search.Save(&saved, index, nil)

	file, _ := search.OpenBytes("numbers", saved.Bytes())
	opened, _ := search.Load(file, byGap, search.Options{})
	fmt.Println(opened.Search(nil, 12, search.Nearest(1)))
	// Output: [{1 2}] <nil>
}

// A ledger is a structure of a program's own.
type ledger struct {
	label   string
	total   int64
	entries []uint32
	guard   search.Guard
}

func (l *ledger) Sections(s *search.Sections) {
	s.Label(l.label)
	search.Value(s, &l.total)
	search.LazySection(s, &l.entries, &l.guard)
}

func saveBytes(t testing.TB, f search.Flat, settings search.Settings) []byte {
	t.Helper()
	var saved bytes.Buffer
	if err := search.Save(&saved, f, settings); err != nil {
		t.Fatal(err)
	}
	return saved.Bytes()
}

func loadLedger(data []byte) (*ledger, *search.File, error) {
	file, err := search.OpenBytes("ledger", data)
	if err != nil {
		return nil, nil, err
	}
	l := &ledger{label: "ledger"}
	return l, file, file.Load(l)
}

// seal appends the checksums of a body, as docs/index-format.md defines them.
func seal(body []byte) []byte {
	file := slices.Clone(body)
	for at := 0; at < len(body); at += 4096 {
		file = binary.LittleEndian.AppendUint32(file, crc32.Update(uint32(at/4096), crc32.IEEETable, body[at:min(at+4096, len(body))]))
	}
	return file
}

func TestFileIsAsSpecified(t *testing.T) {
	body := make([]byte, 5*64+4416)
	copy(body, "\x89FUZZY\x00\n\x01\x00\x00\x00\x04\x00\x00\x00")
	for i, n := range []uint64{uint64(len(body)), 9, 1, 6, 1, 8, 8, 4400, 4} {
		binary.LittleEndian.PutUint64(body[16+8*i:], n)
	}
	copy(body[128:], "for\x00test\x00")
	copy(body[192:], "ledger")
	body[256] = 7
	got := saveBytes(t, &ledger{label: "ledger", total: 7, entries: make([]uint32, 1100)}, search.Settings{"for": "test"})
	if !bytes.Equal(got, seal(body)) {
		t.Errorf("got %q", got[:320])
	}
}

func TestEveryCutAndEveryChangedByteIsAnError(t *testing.T) {
	sound := saveBytes(t, &ledger{label: "ledger", entries: make([]uint32, 1100)}, nil)
	for at := range sound {
		changed := slices.Clone(sound)
		changed[at] ^= 2
		for _, data := range [][]byte{sound[:at], changed} {
			_, file, err := loadLedger(data)
			if err == nil {
				err = file.Verify()
			}
			if !errors.Is(err, search.ErrDamaged) && !errors.Is(err, search.ErrNotSaved) && !errors.Is(err, search.ErrVersion) {
				t.Fatalf("at byte %d of %d: %v", at, len(data), err)
			}
		}
	}
}

func TestBlocksAreCheckedOnFirstUse(t *testing.T) {
	data := saveBytes(t, &ledger{label: "ledger", total: 9, entries: make([]uint32, 10_000)}, nil)
	data[20_000]++
	l, file, err := loadLedger(data)
	if err != nil || l.total != 9 || search.Check(l.guard, l.entries[:3000]) != nil || file.Err() != nil {
		t.Fatalf("damage elsewhere stopped the use of sound blocks: %v", err)
	}
	touch := func() (err error) {
		defer search.Catch(&err)
		search.Touch(l.guard, l.entries[3000:])
		return nil
	}
	for name, err := range map[string]error{"Touch": touch(), "Err": file.Err(), "Save": search.Save(io.Discard, l, nil)} {
		if !errors.Is(err, search.ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAnotherStructureIsRefused(t *testing.T) {
	_, file, err := loadLedger(saveBytes(t, &ledger{label: "diary"}, nil))
	if !errors.Is(err, search.ErrMismatch) || !strings.Contains(err.Error(), `"diary"`) {
		t.Errorf("another label: %v", err)
	}
	if _, err := search.Load(file, byGap, search.Options{}); !errors.Is(err, search.ErrMismatch) {
		t.Errorf("no index: %v", err)
	}
	pointers, _ := search.Build(t.Context(), []*int{nil}, search.Scan(search.Func(func(_, _ *int) float64 { return 0 })), search.Options{})
	if err := search.Save(io.Discard, pointers, nil); !errors.Is(err, search.ErrOpaque) {
		t.Errorf("items that are pointers: %v", err)
	}
}

func TestMappedIndexChangesAndSavesAgain(t *testing.T) {
	index, _ := search.Build(t.Context(), []float64{1, 2, 3, 4, 5, 6, 7}, byGap, search.Options{})
	for round := range 3 {
		path := filepath.Join(t.TempDir(), "numbers.idx")
		if err := os.WriteFile(path, saveBytes(t, index, nil), 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := search.OpenFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = file.Close() })
		if index, err = search.Load(file, byGap, search.Options{}); err != nil {
			t.Fatal(err)
		}
		if _, err := index.Add(t.Context(), 0.5); err != nil || !index.Remove(round) {
			t.Fatal(err)
		}
	}
	found, err := index.Search(nil, 0, search.Nearest(4))
	if got := fmt.Sprint(found, err); got != "[{7 0.5} {8 0.5} {9 0.5} {3 4}] <nil>" {
		t.Error(got)
	}
}

// FuzzOpen gives its input right checksums too, so that it reaches the directory.
func FuzzOpen(f *testing.F) {
	sound := saveBytes(f, &ledger{label: "ledger", entries: []uint32{1, 2}}, search.Settings{"a": "b"})
	f.Add(sound)
	f.Add(sound[:len(sound)-4])
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, data := range [][]byte{data, seal(data)} {
			if l, file, err := loadLedger(data); err == nil && file.Verify() == nil && 4*len(l.entries) > len(data) {
				t.Errorf("%d entries came from %d bytes", len(l.entries), len(data))
			}
		}
	})
}
