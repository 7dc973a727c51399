package corpora_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
)

func parseSequences(content string) (all []corpora.Sequence, err error) {
	in, err := corpora.NewInput("reads", strings.NewReader(content), corpora.Options{})
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.Sequences().All()
}

func TestSequencesAsPeopleSaveThem(t *testing.T) {
	fasta := []corpora.Sequence{{Title: "a x>y", Letters: "ACGTacgtNN-*"}, {Title: "e"}, {Title: "b", Letters: "GG"}}
	fastq := []corpora.Sequence{{Title: "a 1", Letters: "ACGTAC", Quality: "+II@II"}, {Title: "e"}, {Title: "b", Letters: "GG", Quality: "@!"}}
	for content, want := range map[string][]corpora.Sequence{
		"":                                   nil,
		">a x>y\nACGTacgtNN-*\n>e\n>b\nGG\n": fasta,
		"# note\n\n> a x>y \nACGT acgt\t\n;note\n\n NN-*\n>e\n\n\ufeff>b\nG\nG": fasta,
		"@a 1\nACGTAC\n+\n+II@II\n@e\n\n+\n\n@b\nGG\n+\n@!\n":                   fastq,
		"\n@a 1\nACG\nTAC \n+a 1\n+II\n@II \n\n@e\n+\n\n\ufeff@b\nGG\n+b\n@!":   fastq,
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			for _, mark := range []string{"", "\ufeff"} {
				saved := mark + strings.ReplaceAll(content, "\n", end)
				if got, err := parseSequences(saved); err != nil || !slices.Equal(got, want) {
					t.Errorf("%q: got %v, %v", saved, got, err)
				}
			}
		}
	}
}

func TestSequenceFaultsAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"ACGT\n":                           "1: is not FASTA or FASTQ",
		">a\nACGT>b\nAC\n":                 "2: the sequence of \"a\" holds '>', which is no letter; was a file",
		">a\nACGTACGT{A\n":                 "holds '{'",
		">a\nACGTACGTé\n":                  "holds 'é'",
		"@a\nAC GT\n+\nIIIII\n":            "2: the sequence of \"a\" holds ' '",
		"@a\nACGT\n+b\nIIII\n":             "3: the + line names \"b\"",
		"@a\nACGT\n+\nIIIII\n":             "4: \"a\" has 4 letters but 5 qualities",
		"@a\nACGT\n+\nIII\n@b\nA\n+\nI\n":  "4: \"a\" has 4 letters but 3 qualities",
		"@a\nACGTACGTA\n+\nIIII\x7fIIII\n": "4: the qualities of \"a\" hold '\\x7f'",
		"@a\nACGT\n+\nIIII\n#III\n":        "5: a FASTQ record should start here",
	} {
		if _, err := parseSequences(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestSequencesCutShortAreAnError(t *testing.T) {
	const record = "@read\nACGTACGT\n+\nIIIIIIII\n"
	for cut := 1; cut < len(record)-1; cut++ {
		if _, err := parseSequences(record + record[:cut]); err == nil {
			t.Errorf("%q passed", record[:cut])
		}
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, strings.Repeat(record, 200))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	five := strings.Repeat(packed.String(), 5)
	if all, err := parseSequences(five); err != nil || len(all) != 1000 {
		t.Errorf("five gzip files of 200 reads: got %d, %v", len(all), err)
	}
	for cut := 1; cut < packed.Len(); cut++ {
		if _, err := parseSequences(five[:len(five)-cut]); err == nil {
			t.Errorf("gzip less %d bytes passed", cut)
		}
	}
}

func TestReleaseSparesRecordsInUse(t *testing.T) {
	made := corpora.NewSequencer(1)
	genome := []corpora.Sequence{{Title: "genome", Letters: made.Bases(400_000)}}
	want := slices.Concat(made.Reads(genome, 4000, 250, 0), genome, made.Reads(genome, 9000, 50, 0), genome)
	var text strings.Builder
	for _, s := range want {
		text.WriteString(">" + s.Title + "\n")
		for line := range slices.Chunk([]byte(s.Letters), 70) {
			text.WriteString(string(line) + "\n")
		}
	}
	for _, batch := range []int{1, 1500, len(want)} {
		in, err := corpora.NewInput("reads", strings.NewReader(text.String()), corpora.Options{})
		if err != nil {
			t.Fatal(err)
		}
		records := in.Sequences()
		for part := range slices.Chunk(want, batch) {
			var got []corpora.Sequence
			for records.Release(); len(got) < len(part) && records.Next(); {
				got = append(got, records.Sequence())
			}
			if !slices.Equal(got, part) {
				t.Fatalf("batches of %d: wrong from %s on", batch, part[0].Title)
			}
		}
	}
}

func TestSequencerIsSeeded(t *testing.T) {
	reads := func(seed uint64) []corpora.Sequence {
		s := corpora.NewSequencer(seed)
		return s.Reads(s.Species(3, 100, 0.1), 5, 40, 0.02)
	}
	if !slices.Equal(reads(1), reads(1)) || slices.Equal(reads(1), reads(2)) {
		t.Error("the reads do not follow the seed")
	}
}

func FuzzSequences(f *testing.F) {
	f.Add(">a\nAC GT\n;c\n>b\n")
	f.Add("@a\nAC\nG\n+a\n@I\nI\n")
	f.Add("\ufeff>a b\r\n" + strings.Repeat("ACGTacgt-*", 7) + "\r\nAC\r\n@b\rA\r+\rI")
	f.Add("@a\n" + strings.Repeat("A", 40) + "\n+\n" + strings.Repeat("I", 40) + "\n\n>b\nA\n")
	f.Fuzz(func(t *testing.T, content string) {
		all, _ := fuzzed(t, content).Sequences().All()
		for _, s := range all {
			if s.Quality != "" && len(s.Quality) != len(s.Letters) || strings.ContainsAny(s.Letters, " \t\r\n>@+") {
				t.Errorf("got %+v", s)
			}
		}
	})
}
