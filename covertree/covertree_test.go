package covertree_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/covertree"
	"github.com/fuzzy/fuzzy/internal/treetest"
)

func TestCoverConforms(t *testing.T) {
	treetest.Run(t, covertree.Cover{TreeOptions: treetest.Deep()}, covertree.Cover{TreeOptions: treetest.Wide()},
		covertree.Cover{}, covertree.Cover{TreeOptions: treetest.Deep(), Base: 2})
}

func TestInsertionsAndDeletions(t *testing.T) {
	treetest.RunMutable(t, covertree.Cover{}, covertree.Cover{Base: 2})
}
