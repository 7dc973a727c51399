// Package indexes picks and compares the metric indexes for a measure of your
// own, on your own items of any type.
//
// [CheckMetric] looks for a flaw that would make an index lose matches, and
// [Choose] returns the method to give [search.Build]. To see for yourself, [Try]
// each of the [Candidates], and ask [EstimateDimensions] how much any can gain.
// [Structure] finds one by its name.
package indexes

import (
	"github.com/fuzzy/fuzzy/aesa"
	"github.com/fuzzy/fuzzy/balltree"
	"github.com/fuzzy/fuzzy/bktree"
	"github.com/fuzzy/fuzzy/covertree"
	"github.com/fuzzy/fuzzy/gnat"
	"github.com/fuzzy/fuzzy/mtree"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/vptree"
)

type namedStructure struct {
	name      string
	structure search.Structure
}

func structures() []namedStructure {
	return []namedStructure{
		{"bk", bktree.BK{}},
		{"vp", vptree.VP{}},
		{"mvp", vptree.MVP{}},
		{"postoffice", vptree.PostOffice{}},
		{"gh", gnat.GH{}},
		{"mb", gnat.MB{}},
		{"gnat", gnat.GNAT{}},
		{"mtree", mtree.M{}},
		{"ball", balltree.Ball{}},
		{"cover", covertree.Cover{}},
		{"aesa", aesa.AESA{}},
		{"laesa", aesa.LAESA{}},
	}
}

// StructureNames returns the names of the metric indexes, as the command's
// --index flag spells them.
func StructureNames() []string {
	var names []string
	for _, s := range structures() {
		names = append(names, s.name)
	}
	return names
}

// Structure returns the metric index of that name with its default settings,
// for [search.Using]. ok is false if name is none of [StructureNames].
func Structure(name string) (structure search.Structure, ok bool) {
	for _, s := range structures() {
		if s.name == name {
			return s.structure, true
		}
	}
	return nil, false
}
