// Package cluster groups items that lie close together, over any index of
// package search.
//
// Every group has a leader, which is one of its items. There are three ways to
// form groups, called linkages:
//
//   - [Greedy] keeps every item within the limit of its leader.
//   - [Connected] follows chains of close items, however long.
//   - [Directional] follows chains from abundant items to rare ones.
//
// The groups are those that comparing all pairs would give, on any number of
// threads.
package cluster

import (
	"fmt"
	"slices"
	"strings"
)

// A Linkage names a way to form groups.
type Linkage uint8

// The linkages. The zero value is the right default.
const (
	GreedyLinkage Linkage = iota
	ConnectedLinkage
	DirectionalLinkage
)

func linkageNames() []string { return []string{"greedy", "connected", "directional"} }

// String returns the name that [ParseLinkage] reads.
func (l Linkage) String() string {
	if names := linkageNames(); int(l) < len(names) {
		return names[l]
	}
	return fmt.Sprintf("Linkage(%d)", uint8(l))
}

// ParseLinkage reads "greedy", "connected" or "directional", in any letter case.
func ParseLinkage(name string) (Linkage, error) {
	at := slices.Index(linkageNames(), strings.ToLower(name))
	if at < 0 {
		return 0, fmt.Errorf("there is no linkage %q; use greedy, connected or directional", name)
	}
	return Linkage(at), nil
}

// Options say how close is close. The zero value groups items at distance 0.
type Options struct {
	// Distance is the greatest distance that links two items, inclusive. For
	// a similarity score it is minus the least score.
	Distance float64
	// Threads is the most goroutines to use. 0 means one for each processor.
	Threads int
	// Progress, if not nil, is told how many items are done, one call at a time.
	Progress func(done, total int)
}

func (o *Options) report(done, total int) {
	if o.Progress != nil {
		o.Progress(done, total)
	}
}
