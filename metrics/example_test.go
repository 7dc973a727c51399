package metrics_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
)

func ExampleEdit() {
	fmt.Println(metrics.Levenshtein.Distance("kitten", "sitting"))
	fmt.Println(metrics.OSA.Within("recieve", "receive", 2))
	fmt.Println(metrics.Levenshtein.Closest("colr", []string{"collar", "color", "cooler"}))
	// Output:
	// 3
	// 1 true
	// 1 1 true
}

func ExampleScore() {
	for score := range metrics.JaroWinkler + 1 {
		fmt.Printf("%v %.4f\n", score, score.Similarity("new york mets", "mets of new york city"))
	}
	// Output:
	// ratio 0.5882
	// partial 0.7692
	// token-sort 0.7647
	// token-set 1.0000
	// weighted 0.8550
	// jaro 0.7448
	// jaro-winkler 0.7448
}

func ExampleScore_matrix() {
	rows, columns := []string{"abcde", "xyz"}, []string{"abcdx", "abcde"}
	cells, err := search.ScoreMatrix[float64](context.Background(), nil, rows, columns, metrics.Ratio, search.Options{})
	fmt.Println(cells, err)
	// Output: [0.8 1 0.25 0] <nil>
}

func ExampleTokens() {
	said, heard := strings.Fields("it is hard to recognise speech"), strings.Fields("it is hard to wreck a nice beach")
	fmt.Println(metrics.Tokens[string](metrics.Levenshtein).Distance(said, heard))
	// Output: 4
}

func ExampleWithCosts() {
	ocr, err := metrics.WithCosts(metrics.Costs[rune]{
		Insert: 2, Delete: 2, Substitute: 2,
		Table: map[[2]rune]int{{'0', 'O'}: 1, {'1', 'l'}: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ocr.Distance("He1lO", "Hell0"), ocr.Distance("Hello", "Jelly"))
	// Output: 2 4
}

func ExampleFold() {
	fmt.Println(metrics.Fold{Case: true, Accents: true}.Apply("Łódź, Straße"))
	// Output: lodz, strasse
}
