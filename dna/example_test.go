package dna_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dna"
)

func ExampleSearcher() {
	db, err := dna.NewDatabase([]dna.Sequence{
		{Title: "first", Letters: "TTGACCGATAGCCGTAAGCTTAGGC"},
		{Title: "second", Letters: "CCGATTACAGCTTGCAACGTCCAGT"},
	}, dna.DNA)
	if err != nil {
		log.Fatal(err)
	}
	searcher, err := dna.NewSearcher(context.Background(), db, dna.SearchOptions{Limit: dna.Identity(0.95)})
	if err != nil {
		log.Fatal(err)
	}
	hits, err := searcher.Search(nil, "gattacagctagcaacgtcc")
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range hits {
		fmt.Printf("%s %v %d %s\n", db.ID(hit.Target), hit.Identity, hit.TargetStart, hit.AppendCIGAR(nil))
	}
	// Output: second 0.95 2 10=1X9=
}

// Reads of three species, with an error in every 500 bases, make three clusters.
func ExamplePool() {
	sequencer := corpora.NewSequencer(1)
	var pool dna.Pool
	for _, read := range sequencer.Reads(sequencer.Species(3, 250, 0.1), 300, 0, 0.002) {
		if err := pool.Add(read); err != nil {
			log.Fatal(err)
		}
	}
	clustering, err := pool.Cluster(context.Background(), dna.ClusterOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(clustering.Clusters), "clusters")
	// Output: 3 clusters
}

func ExampleDatabase_Locate() {
	genome, err := dna.NewDatabase([]dna.Sequence{{Title: "plasmid", Letters: "CCGATTACAGGTTTGTAAACGG"}}, dna.DNA)
	if err != nil {
		log.Fatal(err)
	}
	patterns := []dna.Sequence{{Letters: "GATTRCA"}}
	err = genome.Locate(context.Background(), patterns, dna.LocateOptions{Edits: 1}, func(p dna.Place) error {
		fmt.Println(genome.ID(p.Target), p.Start, p.End, p.Edits, p.Minus)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// plasmid 2 9 0 false
	// plasmid 13 20 1 true
}

func ExampleAligner() {
	var aligner dna.Aligner
	found := aligner.Align("GATTACA", "GATCAACA")
	fmt.Printf("%d %s\n", found.Distance, found.AppendCIGAR(nil))
	// Output: 2 3=1D1X3=
}

func ExampleOTUTable() {
	otus, err := dna.NewDatabase([]dna.Sequence{{Title: "otu1;size=12;tax=g:Vibrio"}, {Title: "otu2;size=3;tax=g:Bacillus"}}, dna.DNA)
	if err != nil {
		log.Fatal(err)
	}
	table := dna.NewOTUTable(otus)
	table.Add("skin", 1, 3)
	table.Add("gut", 0, 12)
	if err := table.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// #OTU ID	gut	skin	taxonomy
	// otu1	12	0	g:Vibrio
	// otu2	0	3	g:Bacillus
}
