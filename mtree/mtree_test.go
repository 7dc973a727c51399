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
