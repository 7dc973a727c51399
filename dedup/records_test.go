package dedup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
)

func findRecords(t *testing.T, rows [][]string, o dedup.RecordOptions) (*dedup.Finder, []dedup.Duplicate) {
	t.Helper()
	finder, err := dedup.Records(t.Context(), rows, o)
	if err != nil {
		t.Fatal(err)
	}
	duplicates, err := finder.Duplicates(t.Context(), cluster.GreedyLinkage)
	if err != nil {
		t.Fatal(err)
	}
	return finder, duplicates
}

func cells(lines ...string) (rows [][]string) {
	for _, line := range lines {
		rows = append(rows, strings.Split(line, "|"))
	}
	return rows
}

func TestSmallTables(t *testing.T) {
	for want, tables := range map[string][][]string{
		"[]": {
			{"first_name|last_name|address|born", "John|Smith|12 Elm Street, Leeds|1961-04-09", "Mary|Smith|12 Elm Street, Leeds|1964-11-23"},
			{"name|address|phone|dob", "John Smith|12 Elm Street|555-0142|09/04/1961", "Joan Smith|12 Elm Street|555-0142|23/11/1964"},
			{"name|address|phone", "Smith, John|12 Elm Street|555-0142", "Smith, Mary|12 Elm Street|555-0142"},
			{"name|address|birthday", "John Smith|12 Elm Street|1961-04-09", "John Smith|12 Elm Street|1990-12-30"},
			{"a|b|c|d", "Ines|Okafor|Hauptstraße 5, Bonn|09.04.1961", "Paul|Okafor|Hauptstraße 5, Bonn|23.11.1964"},
			{"name|city", "Ann Lee|Leeds", "Bob Ray|Leeds", "Cy Twombly|Leeds"},
			{"name|city", "|", "|", "Ann|Leeds"},
			{"name"},
		},
		"[1]": {
			{"name|address", "John Smith|12 Elm Street", "Jon Smith|12 Elm St", "Ann Lee|3 Oak Road"},
			{"name|phone", "José O'Brien|(312) 555-0142", "JOSE OBRIEN|3125550142"},
			{"first|last|town|dob", "Ines|Okafor|Bonn|1961-04-09", "Okafor|Ines|Bonn|1961-04-09"},
			{"first|last|town|dob", "Ines|Okafor|Bonn|1961-04-09", "I.|Okafor|Bonn|09/04/1961"},
			{"company|city", "Acme Widget Corp|Springfield", "Acme Widget Corporation|Springfield", "Globex|Shelbyville"},
			{"名前|住所", "山田太郎|東京都港区芝公園4-2-8", "山田 太郎|東京都港区芝公園4丁目2-8", "鈴木花子|大阪市北区梅田3-1-1"},
		},
	} {
		for _, lines := range tables {
			rows := cells(lines...)
			_, duplicates := findRecords(t, rows[1:], dedup.RecordOptions{Fields: dedup.Fields{Header: rows[0]}})
			var got []int
			for _, d := range duplicates {
				got = append(got, d.Item)
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%q: dropped %v, want %s", lines, duplicates, want)
			}
		}
	}
}

func TestMadeUpPeople(t *testing.T) {
	for _, c := range []struct{ copies, housemates float64 }{{0, 0}, {0, 0.5}, {0.01, 0.2}, {0.6, 0.1}} {
		p := corpora.NewNearDuplicates(5).People(peopleInTests(), c.copies, c.housemates)
		_, duplicates := findRecords(t, p.Rows, dedup.RecordOptions{Fields: dedup.Fields{Header: p.Header}})
		right, copies := 0, len(p.Rows)-slices.Max(p.Person)-1
		for _, d := range duplicates {
			if p.Person[d.Item] == p.Person[d.Kept] {
				right++
			}
		}
		if wrong := len(duplicates) - right; wrong > 1 || 100*right < 95*copies {
			t.Errorf("%+v: found %d of %d copies, and %d that are none", c, right, copies, wrong)
		}
	}
}

func peopleInTests() int {
	if testing.Short() {
		return 400
	}
	return 1200
}

func TestRecordsEqualScoringEveryPair(t *testing.T) {
	p := corpora.NewNearDuplicates(6).People(300, 0.8, 0.05)
	for _, reference := range []int{0, 100} {
		o := dedup.RecordOptions{Options: dedup.Options{Reference: reference, Threads: 1}, Fields: dedup.Fields{Header: p.Header, Threshold: 1e-4, Exhaustive: true}}
		all, _ := findRecords(t, p.Rows, o)
		scores := map[[2]int]float64{}
		for _, pair := range allPairs(t, all) {
			scores[[2]int{pair.A, pair.B}] = pair.Score
		}
		o.Threshold, o.Exhaustive, o.Threads = 0.75, false, 3
		finder, err := dedup.Records(t.Context(), p.Rows, o)
		oracle{
			len(p.Rows), reference, func(a, b int) float64 { return scores[[2]int{a, b}] },
			func(s float64) bool { return s >= 0.75 }, func(a, b float64) bool { return a > b },
		}.check(t, finder, err)
	}
}

func TestExactColumnsMustAgree(t *testing.T) {
	rows := cells("Acme Widgets|Elm Street|US", "Acme Widgets|Elm Street|CA", "Acme Widget|Elm Street|us", "Globex|Oak Road|US")
	_, got := findRecords(t, rows, dedup.RecordOptions{Fields: dedup.Fields{Columns: []int{0, 1}, Exact: []int{2}}})
	if len(got) != 1 || got[0].Item != 2 || got[0].Kept != 0 {
		t.Errorf("got %v", got)
	}
}

func TestLinkLeavesRowsWithoutPartners(t *testing.T) {
	p := corpora.NewNearDuplicates(7).People(peopleInTests(), 0.3, 0.1)
	var rows [2][][]string
	var persons [2][]int
	seen, partners := map[int]int{}, 0
	for i, person := range p.Person {
		side := seen[person]
		if seen[person]++; side < 2 && person%3 != side {
			rows[side], persons[side] = append(rows[side], p.Rows[i]), append(persons[side], person)
			if side == 1 && person%3 == 2 {
				partners++
			}
		}
	}
	links, err := dedup.Link(t.Context(), rows[0], rows[1], dedup.LinkOptions{Fields: dedup.Fields{Header: p.Header}})
	if err != nil {
		t.Fatal(err)
	}
	wrong := slices.DeleteFunc(slices.Clone(links.Pairs), func(p dedup.Pair) bool { return persons[0][p.A] == persons[1][p.B] })
	if len(wrong) > 1 || 100*len(links.Pairs) < 95*partners {
		t.Errorf("made %d links for %d partners; wrong are %v", len(links.Pairs), partners, wrong)
	}
}

func TestLinkSharesRowsOnlyIfAsked(t *testing.T) {
	a, b := cells("Acme Widget", "Acme Widgets", "Globex", "Globex", "Globex", "Initech"), cells("Globex", "Acme Widgets", "globex", "Umbrella")
	for many, want := range map[bool]string{false: "1-1 2-0 3-2 ", true: "0-1 1-1 2-0 3-0 4-0 "} {
		links, err := dedup.Link(t.Context(), a, b, dedup.LinkOptions{Many: many})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, p := range links.Pairs {
			got += fmt.Sprintf("%d-%d ", p.A, p.B)
		}
		if got != want {
			t.Errorf("many=%v: got %s, want %s", many, got, want)
		}
	}
}
