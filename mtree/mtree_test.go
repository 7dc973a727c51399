package mtree_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/internal/treetest"
	"github.com/fuzzy/fuzzy/mtree"
)

func TestMConforms(t *testing.T) {
	treetest.Run(t, mtree.M{TreeOptions: treetest.Deep()}, mtree.M{TreeOptions: treetest.Wide()},
		mtree.M{}, mtree.M{TreeOptions: treetest.Deep(), Fanout: 4})
}

func TestInsertionsAndDeletions(t *testing.T) {
	treetest.RunMutable(t, mtree.M{}, mtree.M{TreeOptions: treetest.Deep(), Fanout: 4}, mtree.M{TreeOptions: treetest.Wide(), Fanout: 7})
}
