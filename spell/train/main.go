// Train rebuilds the built-in model of English misspellings, from the list in
// github.com/client9/misspell.
//
//	go generate ./corpora/english
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/client9/misspell"

	"github.com/fuzzy/fuzzy/spell"
)

func main() {
	output := flag.String("o", "model.bin", "the `file` to write")
	flag.Parse()
	model, err := train()
	if err == nil {
		err = os.WriteFile(*output, model, 0o666)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(2)
	}
}

func train() ([]byte, error) {
	var pairs []spell.Pair
	for list := misspell.DictMain; len(list) > 0; list = list[2:] {
		pairs = append(pairs, spell.Pair{Typed: list[0], Intended: list[1]})
	}
	model, err := spell.Train(context.Background(), spell.English(), pairs, 0)
	if err != nil {
		return nil, err
	}
	var saved bytes.Buffer
	err = model.Save(&saved)
	return saved.Bytes(), err
}
