package dna_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

func untitled(letters ...string) (all []dna.Sequence) {
	for _, s := range letters {
		all = append(all, dna.Sequence{Letters: s})
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func database(letters ...string) *dna.Database {
	return must(dna.NewDatabase(untitled(letters...), dna.DNA))
}

func TestSearchCases(t *testing.T) {
	const twenty, real = "GATTACAGCTTGCAACGTCC", "GACTTGCAAGTCCATGCATCAGG"
	unknown, at95 := strings.Repeat("N", 21)+"GG", dna.SearchOptions{Limit: dna.Identity(0.95)}
	long := corpora.NewSequencer(1).Bases(2200)
	spoil := func(edits int) string { return long[:100] + strings.Repeat("N", edits) + long[100+edits:] }
	for name, c := range map[string]struct {
		targets []string
		query   string
		options dna.SearchOptions
		want    string
	}{
		"N in the query":       {[]string{real}, unknown, dna.SearchOptions{}, ""},
		"N in the target":      {[]string{unknown}, real, dna.SearchOptions{}, ""},
		"a base hangs":         {[]string{twenty[1:] + "AA"}, twenty, at95, "0 + 0.950 0-19 1I19=;"},
		"a base hangs free":    {[]string{twenty[1:] + "AA"}, twenty, dna.SearchOptions{Overhang: 1}, "0 + 1.000 0-19 19=;"},
		"on the limit":         {[]string{twenty[:10] + "A" + twenty[11:]}, twenty, at95, "0 + 0.950 0-20 10=1X9=;"},
		"both print as 99.5%":  {[]string{spoil(11), spoil(10)}, long, dna.SearchOptions{Count: dna.All}, "1 + 0.995 0-2200 100=10X2090=;0 + 0.995 0-2200 100=11X2089=;"},
		"case, U and IUPAC":    {[]string{"ccAAGRYBcc"}, "vrycuu", dna.SearchOptions{}, "0 - 1.000 2-8 6=;"},
		"plus only":            {[]string{"AAG"}, "CTT", dna.SearchOptions{Strands: dna.PlusStrand}, ""},
		"target before strand": {[]string{"AAG", "CTT"}, "CTT", dna.SearchOptions{}, "0 - 1.000 0-3 3=;"},
		"plus on a tie":        {[]string{"AAGCTT"}, "CTT", dna.SearchOptions{Unambiguous: true}, "0 + 1.000 3-6 3=;"},
		"ambiguous":            {[]string{"AAG", "CTT"}, "CTT", dna.SearchOptions{Unambiguous: true}, ""},
		"global":               {[]string{"TACGTT", "ACGA"}, "ACGG", dna.SearchOptions{Limit: dna.Edits(1), Global: true}, "1 + 0.750 0-4 3=1X;"},
		"substitutions only":   {[]string{twenty[:5] + twenty[6:] + "A"}, twenty, dna.SearchOptions{Limit: dna.Edits(2), Hamming: true}, ""},
		"an empty query":       {[]string{"", "A"}, "", dna.SearchOptions{Limit: dna.Edits(1)}, ""},
		"no targets":           {nil, twenty, dna.SearchOptions{}, ""},
	} {
		got := ""
		for _, hit := range must(must(dna.NewSearcher(t.Context(), database(c.targets...), c.options)).Search(nil, c.query)) {
			strand := map[bool]string{false: "+", true: "-"}[hit.Minus]
			got += fmt.Sprintf("%d %s %.3f %d-%d %s;", hit.Target, strand, hit.Identity, hit.TargetStart, hit.TargetEnd, hit.AppendCIGAR(nil))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEnginesAndSavedDatabasesAgree(t *testing.T) {
	made := corpora.NewSequencer(2)
	targets := append(made.Species(150, 120, 0.04), dna.Sequence{Title: "long", Letters: made.Bases(5000)})
	db := must(dna.NewDatabase(targets, dna.DNA))
	var file bytes.Buffer
	if err := db.Save(t.Context(), &file, 1); err != nil {
		t.Fatal(err)
	}
	reopened := must(dna.Load(must(search.OpenBytes("saved", file.Bytes()))))
	if reopened.Len() != db.Len() || reopened.ID(150) != "long" {
		t.Fatal("the saved database has other targets")
	}
	for _, options := range []dna.SearchOptions{
		{Limit: dna.Identity(0.9), Count: 3, Overhang: 4},
		{Limit: dna.Identity(0.9), Count: dna.All, Global: true},
		{Limit: dna.Edits(40), Global: true, Hamming: true, Unambiguous: true},
	} {
		searchers := []*dna.Searcher{must(dna.NewSearcher(t.Context(), db, options)), must(dna.NewSearcher(t.Context(), reopened, options))}
		if options.Global {
			options.Index.Structure = vptree.VP{}
			searchers = append(searchers, must(dna.NewSearcher(t.Context(), db, options)))
		}
		options.Index = dna.Index{Scan: true}
		scan, hits := must(dna.NewSearcher(t.Context(), db, options)), 0
		for i, read := range append(made.Reads(targets[:150], 30, 0, 0.02), made.Reads(targets[150:], 4, 90, 0.02)...) {
			if i%2 == 0 {
				read.Letters = dna.ReverseComplement(read.Letters)
			}
			want := must(scan.Search(nil, read.Letters))
			hits += len(want)
			for index, searcher := range searchers {
				if got := must(searcher.Search(nil, read.Letters)); !reflect.DeepEqual(got, want) {
					t.Fatalf("%+v, index %d: got %v, want %v", options, index, got, want)
				}
			}
		}
		if hits < 10 {
			t.Errorf("%+v: only %d hits", options, hits)
		}
	}
}

func TestBarcodeSearchEqualsTheScan(t *testing.T) {
	made := corpora.NewSequencer(6)
	barcodes := made.Species(400, 16, 0.15)
	db := must(dna.NewDatabase(barcodes, dna.DNA))
	for _, limit := range []dna.Limit{dna.Edits(1), dna.Edits(3), dna.Identity(0.85), dna.Identity(0.3)} {
		options := dna.SearchOptions{Limit: limit, Global: true, Count: 2}
		fastest := must(dna.NewSearcher(t.Context(), db, options))
		options.Index.Scan = true
		scan := must(dna.NewSearcher(t.Context(), db, options))
		for _, read := range made.Reads(barcodes, 200, 0, 0.1) {
			if got, want := must(fastest.Search(nil, read.Letters)), must(scan.Search(nil, read.Letters)); !reflect.DeepEqual(got, want) {
				t.Fatalf("%+v: got %v, want %v", limit, got, want)
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, options := range []dna.SearchOptions{
		{Limit: dna.Identity(97)}, {Limit: dna.Identity(0)}, {Limit: dna.Edits(-1)}, {Overhang: -1}, {Count: -2},
		{Index: dna.Index{Structure: vptree.VP{}}},
	} {
		if _, err := dna.NewSearcher(t.Context(), database("A"), options); err == nil {
			t.Errorf("%+v passed", options)
		}
	}
}

func TestSize(t *testing.T) {
	for title, want := range map[string]int{
		"a": 1, "a x;size=9": 9, "a;size=12;": 12, "a;size=3 note": 3, "size=4;a": 4, "a;pagesize=7": 1,
		"a;size=0": 0, "a;size=": 0, "a;size=2x": 0, "a;size=99999999999999999999": 0,
	} {
		if got, err := dna.Abundance(title); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v", title, got, err)
		}
	}
}
