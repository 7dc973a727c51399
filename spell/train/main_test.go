package main

import (
	"runtime"
	"testing"

	"github.com/fuzzy/fuzzy/corpora/english"
)

func TestReproducesTheEmbeddedModel(t *testing.T) {
	if testing.Short() || runtime.GOARCH != "amd64" {
		t.Skip("training takes seconds, and other processors round differently")
	}
	if model, err := train(); err != nil || string(model) != english.Model() {
		t.Fatalf("the embedded model is out of date (%v); run go generate ./corpora/english", err)
	}
}
