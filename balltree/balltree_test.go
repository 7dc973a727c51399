package balltree_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/balltree"
	"github.com/fuzzy/fuzzy/internal/treetest"
)

func TestBallConforms(t *testing.T) {
	treetest.Run(t, balltree.Ball{TreeOptions: treetest.Deep()}, balltree.Ball{TreeOptions: treetest.Wide()},
		balltree.Ball{})
}
