package files

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/internal/output"
)

// using opens a file for one thread.
func using(b *harness.B, path string, use func(in *corpora.Input)) {
	in, err := corpora.Open(path, corpora.Options{Serial: true})
	b.Check(err)
	defer in.Close()
	use(in)
}

// read sets the readers beside what a Go program would otherwise use.
func read(b *harness.B) {
	words := randomWords(300_000)
	plain := strings.Join(words, "\n") + "\n"
	// Each side returns the bytes in its entries or cells.
	compare := func(what, peer, text string, ours func(*corpora.Input) int, theirs func(io.Reader) int) {
		path, rows := b.WriteFile("text", []byte(text)), strings.Count(text, "\n")
		var got, want int
		took := b.BestFunc(3, func() { using(b, path, func(in *corpora.Input) { got = ours(in) }) })
		peerTook := b.BestFunc(3, func() { using(b, path, func(in *corpora.Input) { want = theirs(in) }) })
		b.Compare(harness.Comparison{What: what, Peer: peer, Ours: harness.Time(took, rows), Theirs: harness.Time(peerTook, rows), Answers: harness.Agree(got == want)})
	}
	list := func(in *corpora.Input) (size int) {
		for batch, err := range in.Batches("") {
			b.Check(err)
			size += sizeOf(batch.Entries)
		}
		return size
	}
	scan := func(r io.Reader) (size int) {
		for lines := bufio.NewScanner(r); lines.Scan(); {
			size += len(norm.NFC.String(strings.TrimSpace(lines.Text())))
		}
		return size
	}
	compare("a line of a list", "bufio and norm", plain, list, scan)
	compare("a line with accents and CRLF", "bufio and norm", strings.NewReplacer("e", "é", "\n", "\r\n").Replace(plain), list, scan)
	compare("a line with decomposed accents", "bufio and norm", strings.ReplaceAll(plain, "e", "e\u0301"), list, scan)

	var table strings.Builder
	for ; len(words) >= 5; words = words[5:] {
		table.WriteString(strings.Join(words[:3], ",") + `,"` + words[3] + ", " + words[4] + "\"\n")
	}
	compare("a row of CSV", "encoding/csv", table.String(), func(in *corpora.Input) int {
		t, err := in.Table(corpora.TableOptions{})
		b.Check(err)
		size := sizeOf(t.Header)
		for t.Next() {
			size += sizeOf(t.Cells())
		}
		return size
	}, func(r io.Reader) (size int) {
		rows := csv.NewReader(r)
		rows.ReuseRecord = true
		for cells, err := rows.Read(); err == nil; cells, err = rows.Read() {
			size += sizeOf(cells)
		}
		return size
	})
}

func sizeOf(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// compress has each side unpack what the other packed.
func compress(b *harness.B) {
	text := []byte(strings.Join(b.PlainWords("wamerican-insane", "dict/american-english-insane")[:200_000], "\n"))
	path := b.WriteFile("words", text)
	for _, c := range []struct{ tool, suffix string }{{"gzip", ".gz"}, {"zstd", ".zst"}, {"xz", ".xz"}, {"bzip2", ".bz2"}} {
		ours := b.Temp("ours" + c.suffix)
		packing := b.BestFunc(1, func() {
			f, err := output.Create(ours, 1)
			b.Check(err)
			_, _ = f.Write(text) // Commit reports it
			b.Check(f.Commit())
		})
		theirs := b.Run(harness.Command(c.tool, "-c", path))
		var unpacked bytes.Buffer
		unpacking := b.BestFunc(3, func() {
			using(b, theirs.Output, func(in *corpora.Input) {
				unpacked.Reset()
				_, err := unpacked.ReadFrom(in)
				b.Check(err)
			})
		})
		peerUnpacking := b.Best(3, harness.Command(c.tool, "-dc", theirs.Output))
		same := harness.Agree(bytes.Equal(unpacked.Bytes(), text) && b.SameFiles(b.Run(harness.Command(c.tool, "-dc", ours)).Output, path))
		b.Compare(harness.Comparison{
			What: "unpack a word list", Peer: c.tool, Ours: harness.Time(unpacking, 1), Theirs: harness.Time(peerUnpacking.Wall, 1), Answers: same,
			Note: "the tool's time includes its start",
		})
		b.Compare(harness.Comparison{
			What: "pack a word list", Peer: c.tool, Ours: harness.Time(packing, 1), Theirs: harness.Time(theirs.Wall, 1), Answers: same,
			Note: fmt.Sprintf("%d kB against %d kB", len(b.ReadFile(ours))/1000, len(b.ReadFile(theirs.Output))/1000),
		})
	}
}
