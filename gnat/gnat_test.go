package gnat_test

import (
	"testing"

	"github.com/fuzzy/fuzzy/gnat"
	"github.com/fuzzy/fuzzy/internal/treetest"
)

func TestGNATConforms(t *testing.T) {
	treetest.Run(t, gnat.GNAT{TreeOptions: treetest.Deep()}, gnat.GNAT{TreeOptions: treetest.Wide()},
		gnat.GNAT{}, gnat.GNAT{TreeOptions: treetest.Deep(), Degree: 40})
}

func TestGHConforms(t *testing.T) {
	treetest.Run(t, gnat.GH{TreeOptions: treetest.Deep()}, gnat.GH{TreeOptions: treetest.Wide()},
		gnat.GH{})
}

func TestMBConforms(t *testing.T) {
	treetest.Run(t, gnat.MB{TreeOptions: treetest.Deep()}, gnat.MB{TreeOptions: treetest.Wide()},
		gnat.MB{})
}
