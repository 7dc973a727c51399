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
	// Index is one of [IndexNames]. The default, "auto", is the one to use. All
	// give the same answers.
	Index string
	// Queries and Limits say how many searches to expect, and of what kind. With
	// them the index prepares at once what will repay. Without, it learns that
	// from the searches, which can take up to three times as long.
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

// Method returns the way of indexing that the options come to, folding included,
// for [search.Build]. It fails if the index cannot serve the metric.
func (o Options) Method() (search.Method[string], error) {
	if o.Metric == nil {
		o.Metric = metrics.Levenshtein
	}
	method, err := o.method()
	if err != nil || o.Fold == (metrics.Fold{}) {
		return method, err
	}
	return keyedMethod{method, o.Fold.Apply}, nil
}

// indexName returns the index, with "auto" settled where it stands for another.
func (o Options) indexName() string {
	if name := strings.ToLower(o.Index); name != "" && name != "auto" {
		return name
	}
	if _, isPrefix := o.Metric.(metrics.Prefix); isPrefix {
		return "auto"
	}
	if o.Metric == nil || o.sieve() != nil {
		return "sieve" // which scans until it has reason not to
	}
	return "scan"
}

// sieve returns the sieve that serves the metric, or nil.
func (o Options) sieve() search.Method[string] {
	switch m := o.Metric.(type) {
	case metrics.Edit:
		words := sieve.Words{Metric: m, Prepare: slices.Clip(o.Prepare), Queries: o.Queries, Limits: o.Limits}
		// Whoever names the sieve gets its tables, whether they repay or not.
		if l := o.Limits; o.Queries > 0 && strings.EqualFold(o.Index, "sieve") && l.Count == 0 && l.Distance <= sieve.MaxEdits {
			words.Prepare = append(words.Prepare, int(l.Distance))
		}
		if words.Serves() {
			return words
		}
	case metrics.Score:
		switch ratios := (sieve.Ratios{Queries: o.Queries}); m {
		case metrics.Ratio:
			return ratios
		case metrics.TokenSort:
			return keyedMethod{ratios, metrics.SortTokens}
		}
	}
	return nil
}

func (o Options) method() (search.Method[string], error) {
	edit, isEdit := o.Metric.(metrics.Edit)
	prefix, isPrefix := o.Metric.(metrics.Prefix)
	name := o.indexName()
	switch structure, isStructure := indexes.Structure(name); {
	case name == "auto":
		return fst.Prefixes{Metric: prefix.Edit, Queries: o.Queries, Prepare: len(o.Prepare) > 0}, nil
	case name == "scan":
		return search.Scan(o.Metric), nil
	case name == "sieve" && o.sieve() != nil:
		return o.sieve(), nil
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
