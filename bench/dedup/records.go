package dedup

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
)

// A table has a header, and each row's id in its first cell.
type table [][]string

func readTable(b *harness.B, name string) table {
	rows, err := csv.NewReader(bytes.NewReader(b.ReadFile(b.Data("records", name+".csv")))).ReadAll()
	b.Check(err)
	return rows
}

func (t table) write(b *harness.B, name string) string {
	var data bytes.Buffer
	b.Check(csv.NewWriter(&data).WriteAll(t))
	return b.WriteFile(name, data.Bytes())
}

func (t table) without(drop func(id string) bool) table {
	return append(t[:1:1], slices.DeleteFunc(slices.Clone(t[1:]), func(row []string) bool { return drop(row[0]) })...)
}

// columns returns the ids and some other columns, of the rows that differ in those.
func (t table) columns(kept ...int) (narrow table) {
	seen := map[string]bool{}
	for _, row := range t {
		cells := []string{row[0]}
		for _, column := range kept {
			cells = append(cells, row[column])
		}
		if key := strings.Join(cells[1:], "\t"); !seen[key] {
			narrow, seen[key] = append(narrow, cells), true
		}
	}
	return narrow
}

// truth gives the entity of each id.
type truth map[string]string

func readTruth(b *harness.B, name string) truth {
	entities := truth{}
	for _, row := range readTable(b, name+".truth")[1:] {
		entities[row[0]] = row[1]
	}
	return entities
}

// f1 scores the groups that rows of output make, each an id and its group's.
func (entities truth) f1(output []string, tables ...table) harness.Quantity {
	groups := map[string]string{}
	for _, line := range output {
		fields := strings.Split(line, "\t")
		groups[fields[0]] = fields[1]
	}
	var right, claimed, actual int
	inBoth, inGroup, inEntity := map[[2]string]int{}, map[string]int{}, map[string]int{}
	for _, t := range tables {
		for _, row := range t[1:] {
			group, ok := groups[row[0]]
			if !ok {
				group = row[0]
			}
			entity := entities[row[0]]
			right, claimed, actual = right+inBoth[[2]string{group, entity}], claimed+inGroup[group], actual+inEntity[entity]
			inBoth[[2]string{group, entity}]++
			inGroup[group]++
			inEntity[entity]++
		}
	}
	return harness.Rate(200*float64(right)/float64(claimed+actual), "% F1")
}

func dedupTable(b *harness.B, t table, more ...string) (output []string, wall time.Duration) {
	result := b.Run(b.Fuzzy(append([]string{"dedup", "records", t.write(b, "table.csv"), "--id", "id"}, more...)...))
	return b.ReadLines(result.Output), result.Wall
}

func reportLoss(b *harness.B, what string, t table) {
	output, _ := dedupTable(b, t)
	b.AtMost(what, harness.Count(1000*float64(len(output))/float64(len(t)-1), "lost in 1,000"), 1, fmt.Sprintf("%d rows", len(t)-1))
}

func reportCandidates(b *harness.B, what string, t table) {
	found, _ := dedupTable(b, t, "--pairs")
	all, _ := dedupTable(b, t, "--pairs", "--exhaustive")
	b.AtLeast(what+", pairs kept of the exhaustive", harness.Rate(100*recall(found, all), "%"), 99.5, fmt.Sprintf("%d pairs", len(all)))
}

func labelledRecords(b *harness.B) {
	for _, set := range []struct {
		name   string
		target float64
	}{{"restaurants", 88}, {"chicago", 90}, {"febrl3", 98}} {
		t, entities := readTable(b, set.name), readTruth(b, set.name)
		output, wall := dedupTable(b, t)
		b.AtLeast(set.name, entities.f1(output, t), set.target, wall.Round(time.Millisecond).String())
		seen := map[string]bool{}
		reportLoss(b, set.name+", one row of each", t.without(func(id string) bool {
			again := seen[entities[id]]
			seen[entities[id]] = true
			return again
		}))
		reportCandidates(b, set.name, t)
	}
	dblp, acm, entities := readTable(b, "dblp"), readTable(b, "acm"), readTruth(b, "dblp-acm")
	link := func(what string, first, second table, target float64) {
		result := b.Run(b.Fuzzy("link", first.write(b, "a.csv"), second.write(b, "b.csv"), "--id", "id"))
		b.AtLeast(what, entities.f1(b.ReadLines(result.Output), first, second), target, result.Wall.Round(time.Millisecond).String())
	}
	third := func(which int) func(string) bool {
		return func(id string) bool {
			entity, err := strconv.Atoi(entities[id])
			b.Check(err)
			return entity%3 == which
		}
	}
	link("link dblp and acm", dblp, acm, 98)
	link("link, a third of each side removed", dblp.without(third(0)), acm.without(third(1)), 95)
}

func people(n int, copies, housemates float64) (table, truth) {
	p := corpora.NewNearDuplicates(7).People(n, copies, housemates)
	t, entities := table{append([]string{"id"}, p.Header...)}, make(truth, n)
	for i, row := range p.Rows {
		id := strconv.Itoa(i)
		t, entities[id] = append(t, append([]string{id}, row...)), strconv.Itoa(p.Person[i])
	}
	return t, entities
}

// catalogue has no duplicates, but each row is a word or a number from others.
func catalogue() table {
	g, t := corpora.NewNearDuplicates(8), table{{"id", "description", "cost"}}
	for family := range 300 {
		name := g.Document(4)
		for _, colour := range []string{"Ochre", "Teal", "Plum"} {
			for _, size := range [][]string{{"S", "M", "L", "XL"}, {"8", "8.5", "9", "10"}, {"AX-200", "AX-200W", "AX-250", "AX-520"}}[family%3] {
				t = append(t, []string{strconv.Itoa(len(t)), name + " " + colour + " " + size, fmt.Sprint(10+family%70, ".99")})
			}
		}
	}
	return t
}

func generatedRecords(b *harness.B) {
	strangers, _ := people(20_000, 0, 0)
	reportLoss(b, "made-up people, no duplicates", strangers)
	households, _ := people(20_000, 0, 0.5)
	reportLoss(b, "made-up people, half of them housemates", households)
	reportLoss(b, "the same, with no birth date", households[:10_001].columns(1, 2, 3, 4, 5))
	reportLoss(b, "made-up products, in sizes and colours", catalogue())
	mixed, entities := people(5000, 0.2, 0.25)
	reportCandidates(b, "made-up people, in three columns", mixed[:3001].columns(1, 2, 7))
	output, _ := dedupTable(b, mixed)
	b.Record("made-up people, with duplicates and housemates", entities.f1(output, mixed), "")
}

func millionRecords(b *harness.B) {
	t, entities := people(1_000_000, 0.2, 0.25)
	_, small := dedupTable(b, t[:100_001])
	output, large := dedupTable(b, t)
	b.AtMost("a million rows", harness.Count(large.Minutes(), "minutes"), 5, entities.f1(output, t).String())
	b.Record("a million rows over 100,000", harness.Count(float64(large)/float64(small), "× the time"), "")
}
