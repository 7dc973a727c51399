package setsieve

import (
	"math/rand/v2"
	"testing"
)

func TestSetTagsTellApartTheMembersOfASlotInALargeTable(t *testing.T) {
	r, table := rand.New(rand.NewPCG(1, 1)), newSlotTable(24)
	tags, met, confused := map[uint32]uint32{}, 0, 0
	for range 100_000 {
		slot, tag := table.locate(r.Uint64())
		if earlier, ok := tags[slot]; ok {
			if met++; earlier == tag {
				confused++
			}
		}
		tags[slot] = tag
	}
	if met == 0 || confused > met/20 {
		t.Errorf("%d of %d members have the tag of another in their slot", confused, met)
	}
}
