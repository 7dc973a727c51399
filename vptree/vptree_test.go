package vptree_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/internal/treetest"
	"github.com/fuzzy/fuzzy/vptree"
)

func TestVPConforms(t *testing.T) {
	treetest.Run(t, vptree.VP{TreeOptions: treetest.Deep()}, vptree.VP{TreeOptions: treetest.Wide()},
		vptree.VP{})
}

func TestMVPConforms(t *testing.T) {
	treetest.Run(t, vptree.MVP{TreeOptions: treetest.Deep()}, vptree.MVP{TreeOptions: treetest.Wide()},
		vptree.MVP{}, vptree.MVP{TreeOptions: treetest.Deep(), Vantages: 3, Shells: 2})
}

func TestPostOfficeConforms(t *testing.T) {
	treetest.Run(t, vptree.PostOffice{TreeOptions: treetest.Deep()}, vptree.PostOffice{TreeOptions: treetest.Wide()},
		vptree.PostOffice{}, vptree.PostOffice{TreeOptions: treetest.Deep(), Overlap: 1, Budget: 4})
}
