package corpora_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"

	"github.com/fuzzy/fuzzy/corpora"
)

func ExampleInput_List() {
	in, _ := corpora.NewInput("names.txt", strings.NewReader("Ann\r\n\r\n  Bob \r\n"), corpora.Options{})
	list, _ := in.List("")
	fmt.Println(list.Entries, list.Lines)
	// Output: [Ann Bob] [1 3]
}

// plainList reads a list in the slowest and plainest way.
func plainList(text string) (list corpora.List) {
	for i, line := range strings.Split(strings.ReplaceAll(strings.ReplaceAll(norm.NFC.String(text), "\r\n", "\n"), "\r", "\n"), "\n") {
		if entry := strings.TrimFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }); entry != "" {
			list.Entries, list.Lines = append(list.Entries, entry), append(list.Lines, i+1)
		}
	}
	return list
}

func sameList(a, b *corpora.List) bool {
	return slices.Equal(a.Entries, b.Entries) && slices.Equal(a.Lines, b.Lines)
}

// checkReaders compares every way of reading data with plainList of its text.
func checkReaders(t *testing.T, data, name, text string, wrap func(io.Reader) io.Reader) {
	t.Helper()
	open := func() *corpora.Input { return inputOf(t, wrap(strings.NewReader(data)), name) }
	want := plainList(text)
	if whole, err := open().List(""); err != nil || !sameList(whole, &want) {
		t.Fatalf("List of %.200q: %.200v, %v", data, whole, err)
	}
	var joined corpora.List
	for batch, err := range open().Batches("") {
		if err != nil {
			t.Fatal(err)
		}
		joined.Entries, joined.Lines = append(joined.Entries, batch.Entries...), append(joined.Lines, batch.Lines...)
	}
	in := open()
	lines, raw, single := in.Lines(), []string{in.Mark()}, corpora.List{}
	for lines.Next() {
		raw = append(raw, lines.Raw())
		if entry := corpora.Trim(lines.Text()); entry != "" {
			single.Entries, single.Lines = append(single.Entries, entry), append(single.Lines, lines.Line())
		}
	}
	if !sameList(&joined, &want) || !sameList(&single, &want) || strings.Join(raw, "") != data {
		t.Fatalf("Batches or Lines of %.200q differ from List", data)
	}
}

func unchanged(r io.Reader) io.Reader { return r }

func TestListsAsPeopleSaveThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", "\n", "\n", "\r\n", "\r", " ", "\t", "ü", "\u00a0", "u\u0308", "\u3000", "кот", "\u0a0d\u0d0a", "🦄", "\ufffd"}
	for round := range 30 {
		for _, e := range []struct {
			name     string
			encoding encoding.Encoding
			pieces   int
		}{
			{"", encoding.Nop, len(pieces)},
			{"latin1", utf16.UTF8BOM, len(pieces)}, // the mark overrides the name
			{"", utf16.UTF16(utf16.LittleEndian, utf16.UseBOM), len(pieces)},
			{"", utf16.UTF16(utf16.BigEndian, utf16.UseBOM), len(pieces)},
			{"utf-16le", utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM), len(pieces)},
			{"", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), len(pieces)},
			{"windows-1252", charmap.Windows1252, 10},
		} {
			count, wrap := 3*round, []func(io.Reader) io.Reader{unchanged, iotest.OneByteReader, iotest.DataErrReader}[round%3]
			if round == 0 && !testing.Short() && (e.name != "" || e.encoding == encoding.Nop) {
				count = 100_000 // several chunks
			}
			var text strings.Builder
			for range count {
				text.WriteString(pieces[random.IntN(e.pieces)])
			}
			data, err := e.encoding.NewEncoder().String(text.String())
			if err != nil {
				t.Fatal(err)
			}
			checkReaders(t, data, e.name, text.String(), wrap)
		}
	}
	long := "a\n" + strings.Repeat("x", 1<<20) + "\r\nb"
	checkReaders(t, long, "", long, iotest.HalfReader)
}

func TestQuickChecksAgreeWithUnicode(t *testing.T) {
	for r := rune(1); r < 0x10000; r++ {
		for _, s := range []string{"e" + string(r), "\uac00" + string(r), string(r) + "и", string(r) + "\u0323"} {
			trimmed := strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
			if corpora.Normalize(s) != norm.NFC.String(s) || corpora.Trim(s) != trimmed {
				t.Fatalf("%U", r)
			}
		}
	}
}

type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestBytesThatAreNotTextNameTheirLine(t *testing.T) {
	many := strings.Repeat("word\r\n", 60_000)
	for _, c := range []struct {
		r        io.Reader
		encoding string
		line     int
		cause    error
	}{
		{strings.NewReader("a\n\ncaf\xe9\nb\n"), "", 3, corpora.ErrEncoding},
		{strings.NewReader(many + "\xff"), "", 60_001, corpora.ErrEncoding},
		{strings.NewReader("a\ra\x00b\x00"), "", 2, corpora.ErrBinary},
		{strings.NewReader("\xff\xfea\x00\n\x00\x00\xd8b\x00"), "", 2, corpora.ErrEncoding}, // half a pair
		{strings.NewReader("\xff\xfea\x00\n\x00b"), "", 2, corpora.ErrEncoding},
		{strings.NewReader("a\n\x81\n"), "shift_jis", 2, corpora.ErrEncoding},
		{strings.NewReader("\x89FUZZY\x00\n"), "", 1, corpora.ErrBinary},
		{endless(0), "", 1, corpora.ErrBinary},
	} {
		_, err := inputOf(t, c.r, c.encoding).List("")
		fault, ok := errors.AsType[*corpora.Error](err)
		if !ok || fault.Line != c.line || !errors.Is(err, c.cause) || !strings.Contains(err.Error(), "--encoding") {
			t.Errorf("got %v, want line %d: %v", err, c.line, c.cause)
		}
	}
}

func TestBatchesComeAsLinesArrive(t *testing.T) {
	r, w := io.Pipe()
	answered := make(chan bool)
	go func() {
		defer w.Close()
		for _, text := range []string{"B\n", "b\r\nc", "d\n"} {
			_, _ = io.WriteString(w, text)
			<-answered
		}
	}()
	var got [][]string
	for batch, err := range inputOf(t, r, "").Batches("") {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, slices.Clone(batch.Entries))
		answered <- true
	}
	if want := [][]string{{"B"}, {"b"}, {"cd"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func wordLines(n int) string {
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	for range n {
		text.WriteString("abcdefghijklmnop"[:4+random.IntN(12)] + "\n")
	}
	return text.String()
}

func countEntries(t testing.TB, text string) (n int) {
	for batch, err := range inputOf(t, strings.NewReader(text), "").Batches("") {
		if err != nil {
			t.Fatal(err)
		}
		n += len(batch.Entries)
	}
	return n
}

func TestLinesAreNotAllocated(t *testing.T) {
	// Each batch allocates a few times, and twice more under the race detector.
	const lines = 100_000
	text := wordLines(lines)
	if allocations := testing.AllocsPerRun(1, func() { countEntries(t, text) }); allocations > lines/1000 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkBatches(b *testing.B) {
	words := wordLines(500_000)
	for name, text := range map[string]string{
		"LF": words, "CRLF": strings.ReplaceAll(words, "\n", "\r\n"), "accents": strings.ReplaceAll(words, "a", "é"),
	} {
		b.Run(name, func(b *testing.B) {
			lines := 0
			for b.Loop() {
				lines += countEntries(b, text)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(lines), "ns/line")
		})
	}
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{
		"a\r\n\n b\rc", "\xef\xbb\xbfu\u0308\n", "\xff\xfea\x00\r\x00\n\x00", "\x00\x00\xfe\xff\x00\x00\x00\n",
		"кот\u00a0\r\n\u3000か\u3099 \u1100\u1161\u11a8 \u212b\u0323\n\u0958 🦄 and a line long enough for vectors\r\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		in := fuzzed(t, data)
		if in.Encoding() != nil {
			if text, err := in.ReadText(); err == nil {
				checkReaders(t, data, "", text, iotest.HalfReader)
			}
			return
		}
		if utf8.ValidString(data) && !strings.Contains(data, "\x00") {
			checkReaders(t, data, "", data, iotest.HalfReader)
		} else if _, err := in.List(""); err == nil {
			t.Error("bytes that are not text were read")
		}
	})
}
