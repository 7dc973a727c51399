package corpora_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fuzzy/fuzzy/corpora"
)

func ExampleInput_Table() {
	file := "Our customers\n\nID;Name\n7;\"Smith; Ann\"\n"
	in, _ := corpora.NewInput("customers.csv", strings.NewReader(file), corpora.Options{})
	table, _ := in.Table(corpora.TableOptions{})
	name, _ := table.Column("name")
	for table.Next() {
		fmt.Println(table.Row(), table.Cells()[name])
	}
	// Output: 1 Smith; Ann
}

// cellsOf returns the header and the rows, and the bytes that they pass through.
func cellsOf(t testing.TB, text string, o corpora.TableOptions) (cells [][]string, raw string, err error) {
	table, err := inputOf(t, strings.NewReader(text), "").Table(o)
	if err != nil {
		return nil, "", err
	}
	cells, raw = [][]string{table.Header}, table.RawHeader
	for table.Next() {
		if table.Row() != len(cells) || len(table.Cells()) != table.Width {
			t.Fatalf("row %d has the number %d and %d cells of %d", len(cells), table.Row(), len(table.Cells()), table.Width)
		}
		cells, raw = append(cells, slices.Clone(table.Cells())), raw+table.Raw()
	}
	return cells, raw, table.Err()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := [][]string{{"id", "name", "city"}, {"1", "Ann", "Köln"}, {"2", "Bob", ""}}
	const clean = "id,name,city\n1,Ann,Köln\n2,Bob,\n"
	for _, text := range []string{
		clean,
		"\ufeffid;name;city\r\n1;Ann;Ko\u0308ln\r\n2;Bob;",
		"id\tname\tcity\r1\tAnn\tKöln\r2\tBob\r",
		"id|name|city\n1|Ann|Köln\n2|Bob|\n",
		` id , "name" ,city` + "\n\"1\", Ann,\" Köln \"\n2,Bob,\"\"\n",
		"\n\nid,name,city\n\n1,Ann,Köln\n,,\n \n2,Bob,\n\n",
		"id,name,city,,\n1,Ann,Köln,,\n2,Bob,,,\n",
		"sep=,\n" + clean,
		"Who,,Where\n" + clean,
		"Customers,,\n,,\n" + clean,
		"Customers\nOf May\nBy Ann\nDraft\n" + clean,
		"Exported:,2024-05-01\n" + clean,
		"Exported:,2024-05-01,\n" + clean,
		"Customers, north, 2024\n\n" + clean,
		"Customers, north, south, east\n" + clean,
		"\"Customers, \"\"all\"\"\nof them\"\n" + clean,
		"Customers, north\n" + strings.ReplaceAll(clean, ",", ";"),
	} {
		if got, _, err := cellsOf(t, text, corpora.TableOptions{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestTablesThatCouldBeMisread(t *testing.T) {
	name, numbers := corpora.TableOptions{Columns: []string{"NAME"}}, corpora.TableOptions{Numbers: true}
	for _, c := range []struct {
		text    string
		options corpora.TableOptions
		want    string
	}{
		{"", name, `[[]]`},
		{"name\n", name, `[["name"]]`},
		{"name\nSmith, Ann\nJones, Bob\n", name, `[["name"] ["Smith, Ann"] ["Jones, Bob"]]`},
		{"People\nname\n\"Ann\"\n", name, `[["name"] ["Ann"]]`},
		{"name,tags\nAnn,a;b\nBob,c;d\n", name, `[["name" "tags"] ["Ann" "a;b"] ["Bob" "c;d"]]`},
		{",name\n0,Ann\n", corpora.TableOptions{}, `[["" "name"] ["0" "Ann"]]`},
		{"name,age\n\nAnn,unknown\nBob,40\nCy,none\n", corpora.TableOptions{}, `[["name" "age"] ["Ann" "unknown"] ["Bob" "40"] ["Cy" "none"]]`},
		{"name,size\n\"Al\" Y,5\" nail\n", name, `[["name" "size"] ["\"Al\" Y" "5\" nail"]]`},
		{"name\tn\n\"open\t1\nshut\"\t2\n", name, `[["name" "n"] ["\"open" "1"] ["shut\"" "2"]]`},
		{"name\tn\n\"two\r\nlines\"\t1\n", name, `[["name" "n"] ["two\nlines" "1"]]`},
		{"a\tb\nc\td\n", corpora.TableOptions{NoHeader: true}, `[[] ["a" "b"] ["c" "d"]]`},
		{"1,2\n3,4\n", numbers, `[[] ["1" "2"] ["3" "4"]]`},
		{"1, 2.5, 3\n4, 5.5, 6\n", numbers, `[[] ["1" "2.5" "3"] ["4" "5.5" "6"]]`},
		{"1,5;2,5\n3,5;4,5\n", numbers, `[[] ["1,5" "2,5"] ["3,5" "4,5"]]`},
		{"# a comment\n  1  -2e3\n\n3\t 4\n# more\n", numbers, `[[] ["1" "-2e3"] ["3" "4"]]`},
		{"Some points here\nx y\n1,5 2\n3 4\n", numbers, `[["x" "y"] ["1,5" "2"] ["3" "4"]]`},
		{"Points\n1,2\n3,4\n", numbers, `[[] ["1" "2"] ["3" "4"]]`},
		{"city,lat\nNew York,40.7\n", numbers, `[["city" "lat"] ["New York" "40.7"]]`},
		{"#x,y\n1,2\n#DIV/0!,3\n#N/A,4\n#5,6\n", numbers, `[[] ["1" "2"] ["#DIV/0!" "3"] ["#N/A" "4"]]`},
		{"id,x\n#1,2\n# a, b\n#2,3\n", numbers, `[["id" "x"] ["#1" "2"] ["#2" "3"]]`},
		{"name,kg\n,(kg)\nAnn,1.5\nBob,2\nTotal,3.50\n,\n", name, `[["name" "kg"] ["Ann" "1.5"] ["Bob" "2"]]`},
		{"name,n\nShell,1\nEsso,2\nTotal,4\n", name, `[["name" "n"] ["Shell" "1"] ["Esso" "2"] ["Total" "4"]]`},
		{"name,n\nShell,1\nEsso,2\nTotal,3\nBP,1\n", name, `[["name" "n"] ["Shell" "1"] ["Esso" "2"] ["Total" "3"] ["BP" "1"]]`},
		{"name,size\nt,m\nAnn,2\n", name, `[["name" "size"] ["t" "m"] ["Ann" "2"]]`},
		{"x,y\nm,km\n1,2\n3,4\nSum,6\n", numbers, `[["x" "y"] ["1" "2"] ["3" "4"]]`},
		{"n/a,n/a\n1,2\n3,4\n", numbers, `[[] ["n/a" "n/a"] ["1" "2"] ["3" "4"]]`},
		{"7\n8\n", numbers, `[[] ["7"] ["8"]]`},
	} {
		if got, _, err := cellsOf(t, c.text, c.options); err != nil || fmt.Sprintf("%q", got) != c.want {
			t.Errorf("%q: got %q, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"id,name\n1,Ann\n2,Jones, Bob\n3,Cy\n":  "test: line 3: the row has 3 cells, but the table has 2 columns",
		"id,name\n1,Smith, Ann\n2,Jones, Bob\n": "test: line 2: the row has 3 cells",
		"id,name\n1,\"Ann\n2,Bob\n":             "test: line 2: a quote opens a cell and is never closed",
		"id,name\n1,\"Ann\n2,\"Bob\"\n":         "test: line 2: a quote opens a cell and is never closed",
		"\"id,x\nname,y\n1,2\n":                 "test: line 1: a quote opens a cell and is never closed",
		`{"name":"Ann","id":1}`:                 "test: is JSON, not a table",
		"id,city\n1,Bonn\n":                     `test: no column "name"; the columns are id, city`,
		"NAME,Name\na,b\n":                      `test: columns 1 and 2 are both named "name"`,
		"id,name\n1,\"A\nK\xf6ln\"\n":           "test: line 3: byte 0xF6",
	} {
		if _, err := inputOf(t, strings.NewReader(text), "").List("name"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecimalMarks(t *testing.T) {
	for text, want := range map[string]string{
		"x;y\n1,234;−2\n":      "1.234",
		"x\ty\n1,234\t0,5\n":   "1.234",
		"x,y\n\"0,125\",2\n":   "0.125",
		"x,y\n1.234,2\n":       "1.234",
		"x,y\n\"1,234\",2.5\n": "could be a fraction or thousands",
		"x;y\n1.234;2,5\n":     "could be a fraction or thousands",
		"x;y\n1.234,5;2\n":     "1234.5",
		"x;y\n1\u00a0234;2\n":  "1234",
		"x;y\n-1,234.5;2\n":    "-1234.5",
		"x;y\n1,234,567;2\n":   "1.234567e+06",
		"x;y\n１．５;2\n":         "1.5",
		"x;y\n1,23,4;2\n":      `line 2: row 1, column 1: "1,23,4" is not a number`,
	} {
		table, err := inputOf(t, strings.NewReader(text), "").Table(corpora.TableOptions{Numbers: true})
		if err != nil || !table.Next() {
			t.Fatalf("%q: %v", text, err)
		}
		if x, err := table.Float(0); err == nil && fmt.Sprint(x) != want || err != nil && (len(want) < 6 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, %v; want %s", text, x, err, want)
		}
	}
}

func TestTablesReadWhatCSVWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"a", "b c", ",", ";", `"`, "\n", "é", "|"}
	for round := range 300 { // some longer than the sample
		want := [][]string{{"id", "p", "q"}}
		for row := range 1 + random.IntN(round+1) {
			cells := []string{fmt.Sprint(row), "", ""}
			for range random.IntN(8) {
				cells[1+random.IntN(2)] += pieces[random.IntN(len(pieces))]
			}
			want = append(want, []string{cells[0], strings.TrimSpace(cells[1]), strings.TrimSpace(cells[2])})
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t"[round%3]), round%2 == 0
		if err := w.WriteAll(want); err != nil {
			t.Fatal(err)
		}
		got, raw, err := cellsOf(t, text.String(), corpora.TableOptions{})
		if err != nil || !reflect.DeepEqual(got, want) || raw != text.String() {
			t.Fatalf("%q: got %q, %v", &text, got, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	for i, seed := range []string{"T\n\na;b\n\"1\n\"\"\";2\n", "# c\n1,5 2\n", "a\t\"b\nc\"\td", "\"\n", "x,a\n,(m)\nb,1\nc,2\nTotal,3\n,\n"} {
		f.Add(seed, uint8(i))
	}
	f.Add("\"a\nb\n\n\"\"c\nd\",\"e\"\n", uint8(240))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		fuzzed(t, text)
		o := corpora.TableOptions{Numbers: flags&1 != 0, NoHeader: flags&2 != 0, Columns: []string{"a"}[:flags>>2&1]}
		if flags >= 240 { // rows beyond the sample are read in another way
			text = strings.Repeat("a,b\n", 100) + text
		}
		cells, raw, err := cellsOf(t, text, o)
		if len(raw) > len(text) {
			t.Errorf("passed %q through", raw)
		}
		if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\r") {
			return
		}
		if again, _, err := cellsOf(t, strings.ReplaceAll(text, "\n", "\r\n"), o); err != nil || !reflect.DeepEqual(again, cells) {
			t.Errorf("read %q, but with CRLF %q, %v", cells, again, err)
		}
	})
}
