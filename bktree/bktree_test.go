package bktree_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/bktree"
	"github.com/fuzzy/fuzzy/internal/treetest"
)

func TestBKConforms(t *testing.T) {
	treetest.Run(t, bktree.BK{TreeOptions: treetest.Deep()}, bktree.BK{TreeOptions: treetest.Wide()},
		bktree.BK{})
}
