package rank

import (
	"math"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/search"
)

// The rings, in the order in which they are searched.
const (
	near = iota
	sameSound
	nearUncommon
	twoEditsUncommon
	threeEdits
	nearSound
	threeEditsUncommon
	farSound
	rings
)

// The indexes of a lexicon.
const (
	common = iota
	uncommon
	sounds
)

// shape says where a ring lies. Around a query of fewer letters, or sounds, than
// shortest it would hold much of the dictionary.
func shape(ring int) (index, limit, shortest int) {
	switch ring {
	case near:
		return common, 2, 1
	case nearUncommon:
		return uncommon, 1, 1
	case sameSound:
		return sounds, 0, 1
	case twoEditsUncommon:
		return uncommon, 2, 4
	case threeEdits:
		return common, 3, 5
	case nearSound:
		return sounds, 1, 3
	case threeEditsUncommon:
		return uncommon, 3, 7
	}
	return sounds, 2, 6
}

// A Reach says how hard to look. Margins are in nats behind the best score.
type Reach struct {
	rings      int
	edits      int     // at most so many in the nearest ring
	ringMargin float32 // for searching one more ring
	margin     float32 // for keeping a candidate
	ceiling    float32 // the outer rings matter only if a slip and a word there may cost less
	splits     bool
	wanted     int // if above 0, candidates behind so many others may be left out
}

// Thorough finds suggestions.
func Thorough() Reach { return Reach{rings, 2, 0, 9, math.MaxFloat32, true, 0} }

// For narrows the reach to what may be among so many suggestions.
func (r Reach) For(count int) Reach {
	const alike = 2 // some candidates come out the same in the case of the typed word
	if count <= len(Ranker{}.leaders)-alike {
		r.wanted = count + alike
	}
	return r
}

// Glance finds what is needed to tell whether a word of so many letters is a
// slip, given the cost of its being none.
func Glance(letters int, ownCost float32) Reach {
	reach := Reach{nearUncommon + 1, 2, 0, 5, ownCost - slipRate + 1, true, 0}
	// Two slips make anything of a short word, and are dearer than most new ones.
	const twoSlips = 17
	if letters < 6 || reach.ceiling < twoSlips {
		reach.edits = 1
	}
	return reach
}

// Near leaves out all rings but the nearest.
func (r Reach) Near() Reach {
	r.rings = near + 1
	return r
}

// Peek finds only the common words that are one edit away.
func Peek() Reach { return Reach{near + 1, 1, 0, 5, math.MaxFloat32, false, 0} }

// usualSlip is about the least that a slip costs.
const usualSlip = 4

func (r *Ranker) searchRings(layer int) {
	x := r.Lexicons[layer]
	if x.Len() == 0 {
		return
	}
	if size := x.Len()/64 + 1; len(r.met) < size {
		r.met = make([]uint64, size)
	}
	for ring := range r.reach.rings {
		if !r.worthSearching(ring, layer) {
			continue
		}
		switch index, limit, _ := shape(ring); index {
		case common:
			if ring == near {
				limit = min(r.reach.edits, (r.length+1)/2)
			}
			for _, n := range r.within(x.Common, r.key, limit) {
				r.consider(layer, ring, n.ID, int(n.Distance), 0)
			}
		case uncommon:
			for _, n := range r.within(x.Uncommon, r.key, limit) {
				r.consider(layer, ring, int(x.FirstUncommon)+n.ID, int(n.Distance), 0)
			}
		case sounds:
			for _, n := range r.within(x.Sounds, lexicon.View(r.voice.sound), limit) {
				for _, id := range x.Sounding(n.ID) {
					if !r.consider(layer, ring, int(id), unmeasured, int(n.Distance)) {
						break // the rest are rarer still
					}
				}
			}
		}
	}
	for _, id := range r.scored {
		r.met[id/64] = 0
	}
	r.scored = r.scored[:0]
}

func (r *Ranker) within(index *search.Index[string], query string, limit int) []search.Neighbor {
	// The limit is valid and the lexicon was checked, so nothing can fail.
	r.neighbors, _ = index.Search(r.neighbors[:0], query, search.Within(float64(limit)))
	return r.neighbors
}

// worthSearching leaves out the rings that can hold nothing good enough.
func (r *Ranker) worthSearching(ring, layer int) bool {
	x, w := r.Lexicons[layer], &r.scale.Weights
	index, limit, shortest := shape(ring)
	if ring != near && r.reach.ceiling < r.cost(layer, x.Commonest(min(int(x.FirstUncommon), x.Len()-1)))+usualSlip {
		return false
	}
	first, end, length := 0, int(x.FirstUncommon), r.length
	switch index {
	case uncommon:
		first, end = end, x.Len()
	case sounds:
		if r.model == nil || !x.English {
			return false
		}
		r.prepare()
		end, length = x.Len(), len(r.voice.sound)
	}
	if first == end || length < shortest || ring == near {
		return first < end && ring == near
	}
	commonest, room := r.cost(layer, x.Commonest(first)), r.best+r.reach.ringMargin
	switch {
	case r.reach.rings < rings && len(r.found) > 0 && r.found[0].Edits < 2 && r.found[0].Slip+r.found[0].Cost < commonest+usualSlip:
		return false
	case r.model == nil:
		return commonest+r.scale.LeastSlip[limit] < room+usualSlip*flag(ring == nearUncommon)
	case index != uncommon:
		return r.scale.LeastScore[ring] < room
	}
	// The cheapest slips keep the sound, and so were found by it.
	const beyondLeast = 1.5
	return w[wordCost]*commonest+w[wordLevel]*float32(x.Commonest(first).Level())+r.scale.LeastSlip[limit]+beyondLeast*float32(limit) < room
}
