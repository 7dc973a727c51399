package fuzzy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/fst"
	"github.com/fuzzy/fuzzy/indexes"
	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// Options configure an [Index]. The zero value is the right default.
type Options struct {
	// Metric is a [metrics.Edit], a [metrics.Score], a [metrics.Prefix] or any
	// other measure of strings. The default is Levenshtein distance.
	Metric search.Measure[string]
	// Fold says what to ignore in entries and queries. Matches keep their text.
	Fold metrics.Fold
	// Index is one of [IndexNames]; the default is "auto". All give the same
	// answers.
	Index string
	// Queries and Limits say what searches to expect, where that is known. They
	// only let the index prepare at once what it would otherwise learn it needs.
	Queries int
	Limits  search.Limits
	// Prepare lists more limits, in edits, to prepare for at once, as before saving.
	Prepare []int
	// Threads is as in [search.Options].
	Threads int
}

// IndexNames returns the values of [Options.Index].
func IndexNames() []string {
	return append([]string{"auto", "scan", "sieve", "fst"}, indexes.StructureNames()...)
}

// manyQueries is about the number of scans that cost as much as building a
// sieve or a transducer. Both grow with the list, so its length does not matter.
const manyQueries = 200

// Method returns the way of indexing that the options come to, folding included.
func (o Options) Method() (search.Method[string], error) {
	if o.Metric == nil {
		o.Metric = metrics.Levenshtein
	}
	method, err := o.engine()
	if err != nil || o.Fold == (metrics.Fold{}) {
		return method, err
	}
	return foldedMethod{method, o.Fold}, nil
}

// engineName returns the engine, with "auto" settled.
func (o Options) engineName() string {
	if name := strings.ToLower(o.Index); name != "" && name != "auto" {
		return name
	}
	edit, isEdit := o.Metric.(metrics.Edit)
	_, isPrefix := o.Metric.(metrics.Prefix)
	switch {
	case o.Metric == nil || isEdit && (sieve.Words{Metric: edit}).Serves():
		return "sieve" // which scans until it has reason not to
	case isPrefix && (o.Queries == 0 || o.Queries > manyQueries/10): // this scan has no lanes
		return "fst"
	}
	return "scan"
}

func (o Options) engine() (search.Method[string], error) {
	edit, isEdit := o.Metric.(metrics.Edit)
	prefix, isPrefix := o.Metric.(metrics.Prefix)
	words := sieve.Words{Metric: edit, Prepare: slices.Clip(o.Prepare)}
	soon := o.Queries >= manyQueries || o.Queries > 0 && strings.EqualFold(o.Index, "sieve")
	if soon && o.Limits.Count == 0 && o.Limits.Distance <= sieve.MaxEdits {
		words.Prepare = append(words.Prepare, int(o.Limits.Distance))
	}
	name := o.engineName()
	switch structure, isStructure := indexes.Structure(name); {
	case name == "scan":
		return search.Scan(o.Metric), nil
	case name == "sieve" && isEdit && words.Serves():
		return words, nil
	case name == "fst" && isEdit:
		return fst.Transducer{Metric: edit}, nil
	case name == "fst" && isPrefix:
		return fst.Transducer{Metric: prefix.Edit, Prefix: true}, nil
	case !slices.Contains(IndexNames(), name):
		return nil, fmt.Errorf("there is no index %q; use one of %s", o.Index, strings.Join(IndexNames(), ", "))
	case isPrefix:
		return nil, errors.New("distances to prefixes need the index auto, fst or scan")
	case isStructure:
		return search.Using(o.Metric, structure), nil
	}
	return nil, fmt.Errorf("the index %s does not serve %v; use auto", name, o.Metric)
}
