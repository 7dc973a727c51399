package rowmatch

import (
	"context"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/internal/wordfold"
	"github.com/fuzzy/fuzzy/metrics"
)

// A table holds the distinct rows, reduced to what is compared.
type table struct {
	width       int
	rows        int
	twoSided    bool // rows before split are compared only with the others
	split       int
	blocks      []int32   // rows agree on their exact columns if these are equal
	cells       []int32   // the value of each cell, row by row; 0 if it is empty
	values      []value   // every distinct text of every column
	grams       []int32   // of the values, end to end
	gramInfo    []uint32  // whole numbers, so that sums do not depend on their order
	norms       []float32 // of whole rows
	columns     []column
	identifying float64 // the information that singles out one row, in nats
}

// A value is one text in one column.
type value struct {
	words     string // folded, with one space between
	joined    string // without the spaces
	numbers   string // only the words that are digits
	firstGram int
	gramCount int32
	count     int32
	norm      float32
	rarity    float32 // 1, or less if it tells less than its column's values usually do
}

type column struct {
	information float64 // in a cell, in nats, on average
	filled      float64 // the share of cells
	numbered    bool    // mixes words and numbers, as a street address does
}

func (t *table) row(i int) []int32 { return t.cells[i*t.width:][:t.width] }

func (t *table) gramsOf(v *value) []int32 { return t.grams[v.firstGram:][:v.gramCount] }

// A cleaner reduces cells to their words.
type cleaner struct {
	folder       wordfold.Folder
	folded, kept []byte
}

func isDigit(b byte) bool { return b-'0' < 10 }

// words returns the words of a cell without case or accents, and with letters
// parted from digits. The result is valid until the next call.
func (c *cleaner) words(cell string) []byte {
	cell = metrics.Fold{Accents: true}.Apply(html.UnescapeString(cell))
	cell = strings.ReplaceAll(strings.ReplaceAll(cell, "'", ""), "’", "")
	c.folded, c.kept = c.folder.Append(c.folded[:0], cell), c.kept[:0]
	previous := byte(' ')
	for _, b := range c.folded {
		if b != ' ' {
			if len(c.kept) > 0 && (previous == ' ' || isDigit(previous) != isDigit(b)) {
				c.kept = append(c.kept, ' ')
			}
			c.kept = append(c.kept, b)
		}
		previous = b
	}
	switch string(c.kept) {
	case "n a", "null", "nan", "none", "unknown":
		return nil
	}
	return c.kept
}

// A tableBuilder numbers values, blocks and distinct rows as they come.
type tableBuilder struct {
	table
	cleaner
	valueNumbers []map[string]int32
	blockNumbers map[string]int32
	rowNumbers   map[string]int32
	key          []byte
}

// newTable also returns the distinct row of each given one, or -1 for a row
// with nothing to compare.
func newTable(ctx context.Context, rows [][]string, o *Options, people *people) (*table, []int32, error) {
	b := tableBuilder{table: table{width: len(o.Compared), twoSided: o.Split > 0, values: make([]value, 1)}}
	b.blockNumbers, b.rowNumbers = map[string]int32{}, map[string]int32{}
	for range b.width {
		b.valueNumbers = append(b.valueNumbers, map[string]int32{})
	}
	distinct := make([]int32, len(rows))
	for i, row := range rows {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		if i == o.Split {
			b.split = b.rows
			clear(b.rowNumbers)
		}
		distinct[i] = b.add(row, o, people)
	}
	if o.Split == len(rows) {
		b.split = b.rows
	}
	t := b.table
	t.weighGrams()
	t.describeColumns()
	return &t, distinct, nil
}

func number(numbers map[string]int32, key []byte, next int) (n int32, isNew bool) {
	n, ok := numbers[string(key)]
	if !ok {
		n = int32(next)
		numbers[string(key)] = n
	}
	return n, !ok
}

func appendInt32(key []byte, n int32) []byte {
	return append(key, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
}

func (b *tableBuilder) add(row []string, o *Options, people *people) int32 {
	b.key = b.key[:0]
	for _, at := range o.Exact {
		b.key = append(append(b.key, metrics.Fold{Case: true}.Apply(strings.TrimSpace(row[at]))...), 0)
	}
	block, _ := number(b.blockNumbers, b.key, len(b.blockNumbers))
	b.key = appendInt32(b.key[:0], block)
	first, filled := len(b.cells), false
	for column, at := range o.Compared {
		v := b.valueOf(column, b.words(people.inSpokenOrder(column, row[at])))
		b.cells, b.key, filled = append(b.cells, v), appendInt32(b.key, v), filled || v != 0
	}
	if !filled {
		b.cells = b.cells[:first]
		return -1
	}
	distinct, isNew := number(b.rowNumbers, b.key, b.rows)
	if !isNew {
		b.cells = b.cells[:first]
		return distinct
	}
	for _, v := range b.cells[first:] {
		b.values[v].count++
	}
	b.rows, b.blocks = b.rows+1, append(b.blocks, block)
	return distinct
}

func (b *tableBuilder) valueOf(column int, words []byte) int32 {
	if len(words) == 0 {
		return 0
	}
	if n, ok := b.valueNumbers[column][string(words)]; ok {
		return n
	}
	v := value{words: string(words)}
	v.joined = strings.ReplaceAll(v.words, " ", "")
	v.numbers = v.words
	if strings.ContainsFunc(v.joined, func(r rune) bool { return r < '0' || r > '9' }) {
		v.numbers = strings.Join(slices.DeleteFunc(strings.Fields(v.words), func(w string) bool { return !isDigit(w[0]) }), " ")
	}
	b.valueNumbers[column][v.words] = int32(len(b.values))
	b.values = append(b.values, v)
	return int32(len(b.values) - 1)
}

// unseenRows are added to a table's own in every measure of rarity. In a table
// of a few rows, what two of them share would otherwise count as common.
const unseenRows = 30

// weighGrams lists each value's trigrams, and weighs each by its rarity.
func (t *table) weighGrams() {
	numbers := map[uint64]int32{}
	var counts []int32
	for i := 1; i < len(t.values); i++ {
		v := &t.values[i]
		v.firstGram = len(t.grams)
		for word := range strings.SplitSeq(v.words, " ") {
			eachTrigram(word, func(gram uint64) {
				n, ok := numbers[gram]
				if !ok {
					n, counts = int32(len(counts)), append(counts, 0)
					numbers[gram] = n
				}
				t.grams = append(t.grams, n)
			})
		}
		own := t.grams[v.firstGram:]
		slices.Sort(own)
		own = slices.Compact(own)
		t.grams, v.gramCount = t.grams[:v.firstGram+len(own)], int32(len(own))
		for _, gram := range own {
			counts[gram] += v.count
		}
	}
	t.gramInfo = make([]uint32, len(counts))
	for gram, count := range counts {
		idf := math.Log(1 + float64(t.rows+unseenRows)/float64(count))
		t.gramInfo[gram] = uint32(16*idf*idf + 0.5)
	}
	for i := range t.values {
		var sum uint64
		for _, gram := range t.gramsOf(&t.values[i]) {
			sum += uint64(t.gramInfo[gram])
		}
		t.values[i].norm = float32(math.Sqrt(float64(sum)))
	}
	t.norms = make([]float32, t.rows)
	lastRow := make([]int32, len(counts)) // that had each trigram, plus one
	for row := range t.norms {
		var sum uint64
		for _, v := range t.row(row) {
			for _, gram := range t.gramsOf(&t.values[v]) {
				if lastRow[gram] != int32(row+1) {
					lastRow[gram], sum = int32(row+1), sum+uint64(t.gramInfo[gram])
				}
			}
		}
		t.norms[row] = float32(math.Sqrt(float64(sum)))
	}
}

// eachTrigram yields each three letters in a row of word, with a space at
// either end.
func eachTrigram(word string, yield func(uint64)) {
	const letterBits = 21
	window, letters := uint64(' '), 0
	for _, r := range word {
		window = (window<<letterBits | uint64(r)) & (1<<(3*letterBits) - 1)
		if letters++; letters > 1 {
			yield(window)
		}
	}
	yield((window<<letterBits | ' ') & (1<<(3*letterBits) - 1))
}

func (t *table) describeColumns() {
	t.columns, t.identifying = make([]column, t.width), math.Log(float64(t.rows))
	for c := range t.columns {
		filled, mixed, numeric := 0, 0, 0
		t.eachValue(c, func(v *value) {
			filled++
			if v.numbers == v.words {
				numeric++
			} else if v.numbers != "" {
				mixed++
			}
		})
		surprise := func(v *value) float64 { return math.Log(float64(filled+unseenRows) / float64(v.count)) }
		mean := 0.0
		t.eachValue(c, func(v *value) { mean += surprise(v) / float64(filled) })
		t.eachValue(c, func(v *value) { v.rarity = float32(min(1, surprise(v)/mean)) })
		t.columns[c] = column{information: mean, filled: float64(filled) / float64(t.rows), numbered: mixed > numeric}
	}
}

// eachValue visits the value of each cell of a column that is not empty.
func (t *table) eachValue(column int, visit func(*value)) {
	for at := column; at < len(t.cells); at += t.width {
		if v := t.cells[at]; v != 0 {
			visit(&t.values[v])
		}
	}
}
