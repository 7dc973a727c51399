package spell_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/spell"
)

func Example() {
	speller := spell.New(spell.English(), spell.Options{})
	fmt.Println(speller.IsCorrect("colour"), speller.Suggest("Recieve", 1), speller.Suggest("ofthe", 1))
	// Output: true [Receive] [of the]
}

func ExampleNewDictionary() {
	words := []corpora.Word{{Text: "élève", Count: 120}, {Text: "élite", Count: 80}}
	french, err := spell.NewDictionary(context.Background(), words, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(spell.New(french, spell.Options{}).Suggest("eleve", 1))
	// Output: [élève]
}

func ExampleChecker_Fix() {
	checker := spell.New(spell.English(), spell.Options{}).NewChecker(spell.CheckOptions{})
	fixed, _, remaining := checker.Fix("mail.go", "var adress string // where we recieve mail")
	fmt.Println(fixed)
	for _, f := range remaining {
		fmt.Println(f.Line, f.Column, f.Word, f.Suggestions[0])
	}
	// Output:
	// var adress string // where we receive mail
	// 1 5 adress address
}
