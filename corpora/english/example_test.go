package english_test

import (
	"fmt"
	"log"

	"github.com/fuzzy/fuzzy/corpora/english"
	"github.com/fuzzy/fuzzy/search"
)

func ExampleDictionary() {
	f, err := search.OpenEmbedded(english.Dictionary())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f.Settings()["for"])
	// Output: spell
}
