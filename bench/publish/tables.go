package publish

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
)

func allCases(results harness.Results) []harness.CaseResult {
	var cases []harness.CaseResult
	for _, s := range results {
		cases = append(cases, s.Cases...)
	}
	return cases
}

func distinct(cases []harness.CaseResult, field func(harness.CaseResult) string) []string {
	var values []string
	for _, c := range cases {
		values = append(values, field(c))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func machines(cases []harness.CaseResult) []string {
	return distinct(cases, func(c harness.CaseResult) string { return c.Machine })
}

// rounded keeps two digits of a ratio. It rounds down, so that 1.98 claims no 2.
func rounded(ratio float64) string {
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(ratio, 'e', 9, 64), "e")
	ratio, _ = strconv.ParseFloat(digits[:len("1.9")]+"e"+exponent, 64)
	return strconv.FormatFloat(ratio, 'f', -1, 64)
}

func span(ratios []float64) string {
	least, most := rounded(slices.Min(ratios)), rounded(slices.Max(ratios))
	if least == most {
		return least + "×"
	}
	return least + "–" + most + "×"
}

// kind names what a row's ratio compares.
func kind(r harness.Row) string {
	switch unit := r.Ours.Unit; {
	case unit == "s" || strings.HasSuffix(unit, "/s"):
		return "speed"
	case unit == "B":
		return "memory"
	default:
		return unit
	}
}

func overview(results harness.Results) string {
	table := "| Suite | Targets met | Rows in which a peer is ahead |\n|---|--:|--:|\n"
	for _, s := range results {
		table += harness.TableRow("["+s.Name+"](#"+s.Name+")", harness.TargetsMet(s.Cases), strconv.Itoa(harness.CountRows(s.Cases, harness.Row.Behind)))
	}
	return table
}

func shortfalls(results harness.Results) string {
	table := "| Case | Measured | Peer | Result | Target |\n|---|---|---|--:|---|\n"
	for _, s := range results {
		for _, c := range s.Cases {
			for _, r := range c.Rows {
				if r.Missed() || r.Behind() {
					table += harness.TableRow("`"+s.Name+"/"+c.Name+"`", r.What, r.Peer, cmp.Or(r.Times(), r.Ours.String()), r.Target+" "+r.Verdict)
				}
			}
		}
	}
	return table
}

func suiteSections(results harness.Results) string {
	var sections []string
	for _, s := range results {
		when := strings.Join(distinct(s.Cases, func(c harness.CaseResult) string { return c.Date }), " and ")
		if len(machines(allCases(results))) > 1 {
			when += " (" + strings.Join(machines(s.Cases), "; ") + ")"
		}
		sections = append(sections, fmt.Sprintf(
			"## %s\n\n%s\n\n%s<details>\n<summary>All %d rows of <code>go run . %[1]s</code>, from %[5]s</summary>\n\n%s\n</details>\n",
			s.Name, s.About, summary(s.Cases), harness.CountRows(s.Cases, func(harness.Row) bool { return true }), when, harness.Table(s.Cases)))
	}
	return strings.Join(sections, "\n")
}

// summary has a line for each peer, and each kind of figure compared with it.
func summary(cases []harness.CaseResult) string {
	type group struct{ peer, kind string }
	var order []group
	ratios := map[group][]float64{}
	setting := regexp.MustCompile(`/\d+$`) // as in "faiss multi-hash/3"
	for _, c := range cases {
		for _, r := range c.Rows {
			if r.Theirs == nil || r.Itself {
				continue
			}
			g := group{setting.ReplaceAllString(r.Peer, ""), kind(r)}
			if ratios[g] == nil {
				order = append(order, g)
			}
			ratios[g] = append(ratios[g], r.Ratio)
		}
	}
	if len(order) == 0 {
		return ""
	}
	table := "| Peer | Compared in | Rows | Ratios | Median |\n|---|---|--:|--:|--:|\n"
	for _, g := range order {
		x := slices.Sorted(slices.Values(ratios[g]))
		median := (x[(len(x)-1)/2] + x[len(x)/2]) / 2
		table += harness.TableRow(g.peer, g.kind, strconv.Itoa(len(x)), span(x), rounded(median)+"×")
	}
	return table + "\n"
}
