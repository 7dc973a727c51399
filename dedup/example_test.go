package dedup_test

import (
	"context"
	"fmt"
	"log"

	"github.com/fuzzy/fuzzy/cluster"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

func ExampleDocuments() {
	ctx := context.Background()
	finder, err := dedup.Documents(ctx, []string{
		"The quick brown fox jumps over the lazy dog",
		"A stitch in time saves nine",
		"The quick brown fox jumps over the lazy dog, again!",
	}, dedup.DocumentOptions{})
	if err != nil {
		log.Fatal(err)
	}
	duplicates, err := finder.Duplicates(ctx, cluster.GreedyLinkage)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range duplicates {
		fmt.Printf("%d repeats %d: %.2f\n", d.Item, d.Kept, d.Score)
	}
	// Output: 2 repeats 0: 0.83
}

// An index that grows tells of each new document whether it has been seen.
func ExampleShingles() {
	ctx := context.Background()
	seen, err := search.Build(ctx, nil, sieve.Sets{MinScore: 0.8}, search.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, text := range []string{"one two three four five six", "something else", "One, two, three, four, five, six."} {
		shingles := dedup.Shingles(text, dedup.DefaultShingle)
		earlier, err := seen.Search(nil, shingles, search.AtLeast(0.8).Best(1))
		if err != nil {
			log.Fatal(err)
		}
		if len(earlier) > 0 {
			fmt.Printf("%q was seen as %d\n", text, earlier[0].ID)
		} else if _, err := seen.Add(ctx, shingles); err != nil {
			log.Fatal(err)
		}
	}
	// Output: "One, two, three, four, five, six." was seen as 0
}

func ExampleRecords() {
	ctx := context.Background()
	rows := [][]string{{"John Smith", "12 Elm Street"}, {"Mary Smith", "12 Elm Street"}, {"SMITH, Jon", "12 Elm St"}}
	finder, err := dedup.Records(ctx, rows, dedup.RecordOptions{Fields: dedup.Fields{Header: []string{"name", "address"}}})
	if err != nil {
		log.Fatal(err)
	}
	duplicates, err := finder.Duplicates(ctx, cluster.GreedyLinkage)
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range duplicates {
		fmt.Println(rows[d.Item][0], "repeats", rows[d.Kept][0])
	}
	// Output: SMITH, Jon repeats John Smith
}

func ExampleLink() {
	customers := [][]string{{"Ann Lee", "3 Oak Road"}, {"John Smith", "12 Elm Street"}, {"Cy Young", "7 Ash Lane"}}
	accounts := [][]string{{"SMITH, Jon", "12 Elm St"}, {"Lee, Ann", "3 Oak Rd"}}
	links, err := dedup.Link(context.Background(), customers, accounts, dedup.LinkOptions{Fields: dedup.Fields{Header: []string{"name", "address"}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range links.Pairs {
		fmt.Println(customers[p.A][0], "is", accounts[p.B][0])
	}
	// Output:
	// Ann Lee is Lee, Ann
	// John Smith is SMITH, Jon
}
