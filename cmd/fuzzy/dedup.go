package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/internal/report"
	"github.com/fuzzy/fuzzy/internal/rows"
	"github.com/fuzzy/fuzzy/search"
)

func newDedupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dedup",
		Short: "Find near-duplicate documents, records or hashes",
		Long: `Find near-duplicate documents, records or hashes.

Each prints one row for each duplicate, in input order: its id, the id of the
item kept for it, and how alike they are. Inputs are never changed.`,
		Example: `  fuzzy dedup docs corpus/
  fuzzy dedup records customers.csv --id id
  fuzzy dedup hashes photos.txt -d 8`,
	}
	cmd.AddCommand(newDedupDocsCommand(), newDedupRecordsCommand(), newDedupHashesCommand(), newDedupStreamCommand())
	return cmd
}

// dedupFlags are the flags that every kind of item has.
type dedupFlags struct {
	linkageName           string
	linkage               cluster.Linkage
	pairs, groups, unique bool
	outDir, reportPath    string
	report                *bufio.Writer
}

func (o *dedupFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.linkageName, "linkage", "greedy", "group by `RULE`: greedy (near an earlier kept item) or connected (any chain of pairs)")
	flags.BoolVar(&o.pairs, "pairs", false, "print every pair that reaches the threshold")
	flags.BoolVar(&o.groups, "groups", false, "print every item with its group and score")
	flags.BoolVar(&o.unique, "unique", false, "print the kept items, in the input's own format")
	flags.StringVar(&o.outDir, "out-dir", "", "with --unique, write each input's kept items under `DIR`")
	flags.StringVar(&o.reportPath, "report", "", "show the groups and their differences in a web page, `FILE.html`")
	_ = cmd.RegisterFlagCompletionFunc("linkage", cobra.FixedCompletions([]string{"greedy", "connected"}, cobra.ShellCompDirectiveNoFileComp))
}

// start checks the flags, before any long work.
func (o *dedupFlags) start(j *job) (err error) {
	if o.linkage, err = cluster.ParseLinkage(o.linkageName); err != nil || o.linkage == cluster.DirectionalLinkage {
		return fmt.Errorf("--linkage is %q; use greedy or connected", o.linkageName)
	}
	switch err = j.atMostOne("pairs", "groups", "unique"); {
	case err != nil:
	case o.outDir != "" && !o.unique:
		return errors.New("--out-dir needs --unique")
	case o.outDir != "" && j.outputPath != "":
		return errors.New("--out-dir and -o both say where the kept items go; give one")
	case o.reportPath != "":
		o.report, err = j.create(o.reportPath)
	}
	return err
}

// checkReference refuses a reference that is the input itself, every item of
// which would be dropped as its own duplicate.
func checkReference(path, reference string) error {
	input, _ := os.Stat(path) // a missing file is for its reader to report
	if other, _ := os.Stat(reference); input != nil && other != nil && os.SameFile(input, other) {
		return errOwnReference(path)
	}
	return nil
}

func errOwnReference(path string) error {
	return fmt.Errorf("%s: the input is also the reference; leave out --against to find the duplicates within it", path)
}

func checkThresholdFlag(j *job, threshold float64) error {
	if j.given("threshold") && !(threshold > 0 && threshold <= 1) {
		return fmt.Errorf("--threshold is %v; it must be above 0 and at most 1", threshold)
	}
	return nil
}

func dedupIndexNames() []string {
	return append([]string{"auto", "scan", "sieve"}, indexes.StructureNames()...)
}

func addDedupIndexFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "index", "auto", "search with the index `NAME`: "+oneOf(dedupIndexNames()))
	_ = cmd.RegisterFlagCompletionFunc("index", cobra.FixedCompletions(dedupIndexNames(), cobra.ShellCompDirectiveNoFileComp))
}

// dedupMethod returns the method that --index names, or nil for the sieve.
func dedupMethod(name string, measure search.Measure[[]uint64]) (search.Method[[]uint64], error) {
	lower := strings.ToLower(name)
	switch lower {
	case "auto", "sieve":
		return nil, nil
	case "scan":
		return search.Scan(measure), nil
	}
	if structure, ok := indexes.Structure(lower); ok {
		return search.Using(measure, structure), nil
	}
	return nil, fmt.Errorf("--index is %q; use %s", name, oneOf(dedupIndexNames()))
}

// progressOf returns a function that shows each long step as a bar.
func progressOf(j *job, unit string) func(done, total int) {
	var bar *progress
	last, lastTotal := 0, -1
	return func(done, total int) {
		if done < last || total != lastTotal {
			bar, last, lastTotal = j.progress(unit, total), 0, total
		}
		bar.add(done - last)
		last = done
	}
}

// An itemID is text or, if that is "", a row's number.
type itemID struct {
	text   string
	number int
}

func (id itemID) String() string {
	if id.text == "" && id.number > 0 {
		return strconv.Itoa(id.number)
	}
	return id.text
}

func (id itemID) addTo(b *rows.Buffer) {
	if id.text == "" && id.number > 0 {
		b.Int(id.number)
	} else {
		b.Text(id.text)
	}
}

// dedupItems is what printing needs to know of one kind of item. The items of
// the reference come first.
type dedupItems struct {
	noun             string // in the plural
	count, reference int
	id               func(item int) itemID

	scoreName string
	decimals  int
	ownScore  float64 // of an item with itself

	// header and cells, if not nil, are what --groups prints instead of the id.
	header []string
	cells  func(item int) []string
	// writeKept writes the items that are not dropped.
	writeKept func(dropped []bool) error
	// page is the report, but for its groups. show fills in members' cells.
	page report.Page
	show func(groups [][]report.Member, items [][]int) error
}

// finish finds the duplicates, and prints what the flags ask for.
func (o *dedupFlags) finish(j *job, finder *dedup.Finder, items *dedupItems) error {
	j.stat(items.noun, items.count-items.reference)
	var duplicates []dedup.Duplicate
	if !o.pairs || o.report != nil {
		var err error
		if duplicates, err = finder.Duplicates(j.ctx, o.linkage); err != nil {
			return err
		}
		j.stat("duplicates", len(duplicates))
	}
	if o.report != nil {
		if err := items.writeReport(o.report, duplicates, finder.Threshold()); err != nil {
			return err
		}
	}
	switch {
	case o.pairs:
		return items.printPairs(j, finder)
	case o.groups:
		return items.printGroups(j, duplicates)
	case o.unique:
		dropped := make([]bool, items.count)
		for _, d := range duplicates {
			dropped[d.Item] = true
		}
		if err := items.writeKept(dropped); err != nil {
			return err
		}
		j.note("dropped %d of %d %s", len(duplicates), items.count-items.reference, items.noun)
		return nil
	}
	j.columns("id", "kept", items.scoreName)
	b := j.newRows()
	for _, d := range duplicates {
		if err := items.printPair(j, b, d.Item, d.Kept, d.Score); err != nil {
			return err
		}
	}
	return nil
}

func (items *dedupItems) endRow(j *job, b *rows.Buffer, item int, score float64) error {
	items.id(item).addTo(b)
	if items.decimals == 0 {
		b.Int(int(score))
	} else {
		b.Fixed(score, items.decimals)
	}
	b.End()
	return j.writeRows(b)
}

func (items *dedupItems) printPair(j *job, b *rows.Buffer, first, second int, score float64) error {
	items.id(first).addTo(b)
	return items.endRow(j, b, second, score)
}

func (items *dedupItems) printPairs(j *job, finder *dedup.Finder) error {
	j.columns("earlier", "later", items.scoreName)
	b, pairs := j.newRows(), 0
	err := finder.Pairs(j.ctx, func(p dedup.Pair) error {
		pairs++
		return items.printPair(j, b, p.A, p.B, p.Score)
	})
	j.stat("pairs", pairs)
	return err
}

func (items *dedupItems) printGroups(j *job, duplicates []dedup.Duplicate) error {
	header := items.header
	if items.cells == nil {
		header = []string{"id"}
	}
	j.columns(distinctNames(slices.Concat(header, []string{"group", items.scoreName}))...)
	b := j.newRows()
	for item := items.reference; item < items.count; item++ {
		d := dedup.Duplicate{Item: item, Kept: item, Score: items.ownScore}
		if len(duplicates) > 0 && duplicates[0].Item == item {
			d, duplicates = duplicates[0], duplicates[1:]
		}
		if items.cells == nil {
			items.id(item).addTo(b)
		} else {
			for _, cell := range items.cells(item) {
				b.Text(cell)
			}
		}
		if err := items.endRow(j, b, d.Kept, d.Score); err != nil {
			return err
		}
	}
	return nil
}

// distinctNames numbers each name that an earlier column has too.
func distinctNames(names []string) []string {
	taken := map[string]bool{}
	for i, name := range names {
		for n := 2; taken[strings.ToLower(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s_%d", name, n)
		}
		taken[strings.ToLower(names[i])] = true
	}
	return names
}

func (items *dedupItems) writeReport(w *bufio.Writer, duplicates []dedup.Duplicate, threshold float64) error {
	byGroup := slices.Clone(duplicates)
	slices.SortStableFunc(byGroup, func(a, b dedup.Duplicate) int { return cmp.Compare(a.Kept, b.Kept) })
	page := items.page
	var members [][]int
	for i, d := range byGroup {
		if i == 0 || d.Kept != byGroup[i-1].Kept {
			page.Groups, members = append(page.Groups, []report.Member{{ID: items.id(d.Kept).String()}}), append(members, []int{d.Kept})
		}
		last := len(members) - 1
		member := report.Member{ID: items.id(d.Item).String(), Score: strconv.FormatFloat(d.Score, 'f', min(items.decimals, 4), 64)}
		page.Groups[last], members[last] = append(page.Groups[last], member), append(members[last], d.Item)
	}
	if err := items.show(page.Groups, members); err != nil {
		return err
	}
	page.FirstRole, page.ScoreName = "kept", items.scoreName
	page.Summary = fmt.Sprintf("%d of %d %s are duplicates, in %d groups. The limit is a %s of %v. %s",
		len(duplicates), items.count-items.reference, items.noun, len(members), items.scoreName, threshold, page.Summary)
	return page.Write(w)
}

// showCells is the show of items that are all in memory.
func showCells(cells func(item int) []string) func([][]report.Member, [][]int) error {
	return func(groups [][]report.Member, items [][]int) error {
		for g, group := range items {
			for m, item := range group {
				groups[g][m].Cells = cells(item)
			}
		}
		return nil
	}
}

// checkOwnFormat refuses to promise another format for rows that pass through.
func checkOwnFormat(j *job, format corpora.DocumentFormat) error {
	named := corpora.FormatOfName(j.outputPath)
	switch {
	case j.given("format"):
		return errors.New("--unique writes the input's own format, so --format does not apply")
	case named != corpora.DetectFormat && named != format && format != corpora.TextLines:
		return fmt.Errorf("--unique writes %v, as the input is, but %s is the name of %v", format, j.outputPath, named)
	}
	return nil
}
