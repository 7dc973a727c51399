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
			{"name|address", "Daniel Klein|12 Elm Street", "Daniela Klein|12 Elm Street", "Justin Klein|12 Elm Street", "Austin Klein|12 Elm Street"},
			{"name|address", "Mr J Smith|12 Elm Street", "Mrs J Smith|12 Elm Street"},
			{"name|address", "John Smith Jr|12 Elm Street", "John Smith Sr|12 Elm Street"},
			{"title|first|last|address", "Mr|J|Smith|12 Elm Street", "Mrs|J|Smith|12 Elm Street"},
			{"first|last|address|dob|email", "Emma|Ross|4 Ash Lane|2015-03-02|ross@example.org", "Olivia|Ross|4 Ash Lane|2015-03-02|ross@example.org"},
			{"name|email|city", "James Smith|jsmith@example.org|Leeds", "James Smith|james.s@example.com|Leeds"},
			{"shop|address", "Corner Coffee|12 Broadway", "Corner Coffee|980 Broadway"},
			{"ФИО|Адрес", "Иванов Олег Петрович|ул. Герцена, д. 97", "Иванов Игорь Петрович|ул. Герцена, д. 97"},
			{"氏名|住所", "山田太郎|東京都港区芝公園4-2-8", "山田花子|東京都港区芝公園4-2-8"},
			{"ชื่อ|โทร", "สมชาย ใจดี|081-234-5678", "สมหญิง ใจดี|081-234-5678"},
			{"product", "Classic Cotton T-Shirt Navy L", "Classic Cotton T-Shirt Navy XL", "Classic Cotton T-Shirt Navy XXL", "Classic Cotton T-Shirt Grey L"},
			{"product|price", "Running Shoe 8|85.99", "Running Shoe 8.5|85.99", "Running Shoe 85|85.99"},
			{"product", "Phone 12", "Phone 12 Pro", "Phone 12 Pro Max", "Phone 13", "Batteries AA", "Batteries AAA", "Screws 3x4", "Screws 4x3"},
			{"a|b|c", "Hooded Sweatshirt|Acme|Small", "Hooded Sweatshirt|Acme|Large"},
			{"a|b", "Acme|Serial Adapter for the Rack CM8338A", "Acme|Serial Adapter for the Rack CM8338B", "Acme|Serial Adapter for the Rack CM8338", "Acme|Serial Adapter for the Rack CM8338Alc"},
			{"course", "Programming in C", "Programming in C++", "Programming in C#"},
			{"account|change", "Savings|-50", "Savings|50"},
			{"name", "M\xfcller", "M\xf6ller"},
			{"task|done", "Backup|✓", "Backup|✗"},
			{"country", "Ireland", "Iceland", "Niger", "Nigeria", "Austria", "Australia", "Sudan", "South Sudan", "Gambia", "Zambia"},
			{"email", "kcampbell@example.org", "mcampbell@example.org"},
			{"address|city", "1 Elm Street, Apt 1A|Leeds", "1 Elm Street, Apt 1B|Leeds", "5 Elm Street, Apt 1A|Leeds"},
			{"date|customer|address|item", "2024-01-02|Ann Lee|3 Oak Road|Tea", "2024-02-01|Ann Lee|3 Oak Road|Tea", "2024-01-02|Ann Lee|3 Oak Road|Mug"},
			{"Order ID|customer|email", "1001|Ann Lee|ann@example.org", "1002|Ann Lee|ann@example.org"},
			{"Sensor ID|status", "S1|working", "S2|working"},
		},
		"[1]": {
			{"name|address", "John Smith|12 Elm Street", "Jon Smith|12 Elm St", "Ann Lee|3 Oak Road"},
			{"name|phone", "José O'Brien|(312) 555-0142", "JOSE OBRIEN|3125550142"},
			{"first|last|town|dob", "Ines|Okafor|Bonn|1961-04-09", "Okafor|Ines|Bonn|1961-04-09"},
			{"first|last|town|dob", "Ines|Okafor|Bonn|1961-04-09", "I.|Okafor|Bonn|09/04/1961"},
			{"company|city", "Acme Widget Corp|Springfield", "Acme Widget Corporation|Springfield", "Globex|Shelbyville"},
			{"name|address", "Robert Smith|12 Elm Street", "Bob Smith|12 Elm Street"},
			{"name|address", "K. Lee|3 Oak Road", "Kim Lee|3 Oak Road", "Kenneth Lee|3 Oak Road"},
			{"name", "John A. Smith", "John Smith", "Mary Jones"},
			{"company", "Acme Widgets", "The Acme Widgets Co., Ltd.", "Globex"},
			{"product", "Classic Cotton T-Shirt Navy L", "Classic Coton TShirt, navy, L", "Classic Cotton T-Shirt Navy XL"},
			{"product|size", "Hooded Sweatshirt|", "Hooded Sweatshirt|S", "Hooded Sweatshirt|M"},
			{"name|zip|phone", "Ann Lee|60651|020 7946 0958", "Ann Lee|60651.0|+44 20 7946 0958"},
			{"date|item", "2 Jan 2024|Tea", "2024-01-02|Tea", "2024-02-01|Tea"},
			{"CustomerID|name|email|Created At", "17|Ann Lee|ann@example.org|2021-03-04 10:12", "952|ann lee|Ann@example.org|2024-11-30 08:45"},
			{"name|email|status", "Ann Lee|ann@example.org|Lead", "Ann Lee|ann@example.org|Active"},
			{"text", strings.Repeat("one two three ", 40) + "necessary", strings.Repeat("one two three ", 40) + "neccessary"},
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

func TestHousematesWithoutBirthDates(t *testing.T) {
	p := corpora.NewNearDuplicates(8).People(2*peopleInTests(), 0, 0.5)
	for _, header := range [][]string{p.Header, nil} {
		_, lost := findRecords(t, p.Rows, dedup.RecordOptions{Fields: dedup.Fields{Header: header, Columns: []int{0, 1, 2, 3, 5}}})
		// Some housemates share a first name, and so the whole row.
		if lost = slices.DeleteFunc(lost, func(d dedup.Duplicate) bool { return d.Score == 1 }); len(lost) > 1 {
			t.Errorf("header %q: lost %v", header, lost)
		}
	}
}

func TestCatalogueLosesOnlyItsMistypedRows(t *testing.T) {
	var rows [][]string
	for _, brand := range []string{"Northwind", "Harbour", "Juniper", "Meridian"} {
		for _, thing := range []string{"Cotton Shirt", "Cotton Skirt", "Woollen Jumper", "Running Jacket"} {
			for _, variant := range []string{"Navy S", "Navy M", "Navy XL", "Grey S", "Grey M", "Grey XL", "Grey 2XL"} {
				rows = append(rows, []string{brand + " " + thing + " " + variant, brand})
			}
		}
	}
	distinct := len(rows)
	rows = append(rows, []string{"Northwind Cottn Shirt Navy M", "Northwind"}, []string{"Northwnid Cotton Shirt, Grey S", "Northwind"})
	finder, got := findRecords(t, rows, dedup.RecordOptions{})
	if len(got) != 2 || got[0].Item != distinct || got[0].Kept != 1 || got[1].Kept != 3 {
		t.Errorf("got %v", got)
	}
	if _, loose := findRecords(t, rows, dedup.RecordOptions{Fields: dedup.Fields{Loose: true, Threshold: finder.Threshold()}}); len(loose) <= 2 {
		t.Errorf("going by the score alone, got only %v", loose)
	}
}

func FuzzRecords(f *testing.F) {
	f.Add("name|dob\nJo Lee|1 2 1990\nLee, J|2/1/1990\n-|+\n\xff#|★")
	f.Add("phone|ssn\n000|1\n(0) 1|\n'|.0")
	f.Fuzz(func(t *testing.T, text string) {
		rows := cells(strings.Split(text, "\n")...)
		rows = slices.DeleteFunc(rows, func(row []string) bool { return len(row) != len(rows[0]) })
		_, duplicates := findRecords(t, rows[1:], dedup.RecordOptions{Fields: dedup.Fields{Header: rows[0]}})
		for _, d := range duplicates {
			if d.Kept >= d.Item || !(0 < d.Score && d.Score <= 1) {
				t.Errorf("got %v", d)
			}
		}
	})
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
