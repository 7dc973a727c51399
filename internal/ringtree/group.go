package ringtree

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fuzzy/fuzzy/internal/pivots"
	"github.com/fuzzy/fuzzy/search"
)

// A Rule is how one kind of tree divides its items.
type Rule struct {
	// Divide picks the pivots of a group and deals out its members.
	Divide func(g *Group) Division
	// Rows is about how many rows Divide measures.
	Rows int
	// GlobalRings gives inner nodes rings around the global pivots too.
	GlobalRings bool
}

// A Division deals the members of a group to its children. Members that became
// pivots are left out of them.
type Division struct {
	Kind    Kind
	Parts   int
	Part    []int32 // the child of each member, or Both; nil puts all in one
	Centres []int32 // if not nil, the member at the centre of each child, which is then divided however small
}

// Both is the part of a member that goes to both children of an [Overlap].
const Both = -1

// A Group is the items beneath a node that is being built. Its members are
// numbered from 0.
type Group struct {
	Space    *search.Space // numbered by member
	Rand     *rand.Rand
	Depth    int
	LeafSize int
	Centre   int32   // the member that the parent chose as centre, or -1
	Copies   float64 // how many times over the divisions above have stored their items

	items    []int32
	parent   *Group
	inParent []int32 // each member's number in the parent
	cell     *column // the parent's column that this group is the cell of
	columns  []column
	isEqual  bool // all members are equal
	strikes  int  // the lopsided divisions above
	stuck    bool // the last was one of them
	seed     uint64
}

type pivot struct {
	item  int32
	reach float32
}

// A column is the distances from a pivot to the members of a group.
type column struct {
	*pivot
	member int32 // -1 if the pivot belongs to a node above
	row    []float32
}

// Len returns the number of members.
func (g *Group) Len() int { return len(g.items) }

// Pivot makes a member a pivot of the node, and returns its distances.
func (g *Group) Pivot(member int32) []float32 {
	row := g.Space.Row(member)
	g.columns = append(g.columns, column{&pivot{g.items[member], row[pivots.Farthest(row)]}, member, row})
	return row
}

// Inherit makes the pivot whose cell this group is the node's first pivot, at
// no cost to a search, and returns its distances: nil if there is none.
func (g *Group) Inherit() []float32 {
	if g.cell == nil {
		return nil
	}
	row := search.Reorder(g.cell.row, g.inParent)
	g.columns = append(g.columns, column{g.cell.pivot, -1, row})
	return row
}

// Ball makes the group's centre, picked now if it has none, the node's pivot.
// isBucket reports that the other members are few enough for a leaf, or equal.
func (g *Group) Ball() (row []float32, isBucket bool) {
	if g.Centre < 0 {
		g.Centre = pivots.Central(g.Space, g.Rand)
	}
	row = g.Pivot(g.Centre)
	return row, g.Len()-1 <= g.LeafSize || g.columns[0].reach == 0
}

// Vantage picks a member that makes a good pivot for rings.
func (g *Group) Vantage() int32 { return pivots.Vantage(g.Space, g.Rand) }

// Cells gives each member to its nearest pivot.
func (g *Group) Cells() Division {
	nearest := pivots.NewNearest(g.Len())
	for _, c := range g.columns {
		nearest.Add(c.row)
	}
	return Division{Kind: Cells, Parts: len(g.columns), Part: nearest.Part}
}

// Cuts returns up to parts-1 ascending distances that divide a row about
// evenly, each the greatest of its part. Equal distances stay together.
func Cuts(row []float32, parts int) (cuts []float32) {
	const enough = 512
	sample := make([]float32, min(len(row), enough))
	for i := range sample {
		sample[i] = row[i*len(row)/len(sample)]
	}
	slices.Sort(sample)
	if len(row) > enough {
		// However rare the ends are, they must be cut from a mass of ties.
		sample[0], sample[enough-1] = slices.Min(row), slices.Max(row)
	}
	for ; parts > 1 && len(sample) > 0 && sample[0] < sample[len(sample)-1]; parts-- {
		// The run of ties at the ideal place goes to the side that it upsets less.
		ideal := len(sample) / parts
		start, _ := slices.BinarySearch(sample, sample[ideal])
		end, _ := slices.BinarySearch(sample, math.Nextafter32(sample[ideal], math.MaxFloat32))
		if start > 0 && (end == len(sample) || ideal-start <= end-ideal) {
			end = start
		}
		cuts, sample = append(cuts, sample[end-1]), sample[end:]
	}
	return cuts
}

// Between gives each member to the first ring whose cut is not below its distance.
func Between(row, cuts []float32) Division {
	part := make([]int32, len(row))
	for _, cut := range cuts {
		for member, distance := range row {
			var beyond int32
			if distance > cut {
				beyond = 1
			}
			part[member] += beyond
		}
	}
	return Division{Parts: len(cuts) + 1, Part: part}
}
