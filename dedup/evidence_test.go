package dedup_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
)

// checkDropped demands that nearly all rows past the distinct ones are dropped,
// and no other.
func checkDropped(t *testing.T, header []string, rows [][]string, distinct int) {
	t.Helper()
	_, dropped := findRecords(t, rows, dedup.RecordOptions{Fields: dedup.Fields{Header: header}})
	lost := slices.DeleteFunc(slices.Clone(dropped), func(d dedup.Duplicate) bool { return d.Item >= distinct })
	if copies := len(rows) - distinct; len(lost) > 0 || 100*len(dropped) < 95*copies {
		t.Errorf("header %q: dropped %d rows for %d copies, and lost %d", header, len(dropped), copies, len(lost))
	}
}

// slip doubles a text's second letter.
func slip(text string) string { return text[:2] + text[1:] }

func TestYearsPartRowsUnlessDuplicatesDisagreeOnThem(t *testing.T) {
	g, header := corpora.NewNearDuplicates(11), []string{"title", "author", "year"}
	var papers, citations, editions [][]string
	for i := range 300 {
		title, author, year := "Concerning "+g.Document(6), g.Document(2), 1980+i%30
		papers = append(papers, []string{title, author, strconv.Itoa(year)})
		if i < 90 {
			citations = append(citations, []string{slip(title), author, strconv.Itoa(year + i%3/2)})
			editions = append(editions, []string{title, author, strconv.Itoa(year + 11)})
		}
	}
	checkDropped(t, header, slices.Concat(papers, citations), len(papers))
	checkDropped(t, header, slices.Concat(papers, editions, citations[:2]), len(papers)+len(editions))
}

func TestMistypedDigitsAreExcusedAmongOtherSlips(t *testing.T) {
	g := corpora.NewNearDuplicates(12)
	var people, copies [][]string
	for i := range 400 {
		row := []string{"Mac" + g.Document(1), "Fitz" + g.Document(1), strconv.Itoa(1930 + i%71), strconv.Itoa(1 + i%12), strconv.Itoa(10 + i%19)}
		if people = append(people, slices.Clone(row)); i >= 100 {
			continue
		}
		if column := i % 5; column < 2 {
			row[column] = slip(row[column])
		} else {
			row[column] = row[column][:len(row[column])-1] + strconv.Itoa((int(row[column][len(row[column])-1]-'0')+3)%10)
		}
		copies = append(copies, row)
	}
	for _, header := range [][]string{nil, {"first", "last", "birth year", "birth month", "birth day"}} {
		checkDropped(t, header, slices.Concat(people, copies), len(people))
	}
}

func TestAddressesAreKnownWithoutHeaders(t *testing.T) {
	g := corpora.NewNearDuplicates(13)
	var shops, relisted, orders [][]string
	for i := range 200 {
		name, address := g.Document(3), fmt.Sprint(1+i*7%190, " ", g.Document(1), []string{" Street", " Road", " Avenue"}[i%3])
		if shops = append(shops, []string{name, address, []string{"bakery", "grocer", "florist"}[i/3%3]}); i < 40 {
			relisted = append(relisted, []string{name, address, "shop"})
			for day := range 4 {
				orders = append(orders, []string{name, address, fmt.Sprintf("2024-%02d-%02d", 1+day*3, 1+(i+day*5)%28)})
			}
		}
	}
	rows := slices.Concat(shops, relisted)
	checkDropped(t, nil, rows, len(shops))
	checkDropped(t, nil, orders, len(orders))
	for i, row := range rows {
		rows[i] = []string{row[0] + " " + row[1] + " " + row[2]}
	}
	checkDropped(t, nil, rows, len(shops))
}

func TestLinkExcusesAColumnOnWhichTheTablesDisagree(t *testing.T) {
	g := corpora.NewNearDuplicates(14)
	var before, after [][]string
	for i := range 100 {
		name := g.Document(4)
		before, after = append(before, []string{name, fmt.Sprint("1.", i%7)}), append(after, []string{name, fmt.Sprint(1+i%4/3, ".", i%7)})
	}
	links, err := dedup.Link(t.Context(), before, after, dedup.LinkOptions{Fields: dedup.Fields{Header: []string{"name", "version"}}})
	if err != nil || len(links.Pairs) != len(before) {
		t.Errorf("got %v, %v", links, err)
	}
}
