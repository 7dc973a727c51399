package rowmatch

import (
	"context"
	"encoding/binary"
	"math"
	"strings"

	"github.com/fuzzy/fuzzy/internal/pages"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/metrics"
)

// A table holds the distinct rows, reduced to what is compared.
type table struct {
	width       int
	rows        int
	twoSided    bool // rows before split are compared only with the others
	split       int
	blocks      []int32  // rows agree on their exact columns if these are equal
	cells       []uint32 // the value of each cell, row by row; 0 if it is empty
	rarities    []uint8  // of each cell: full, or less if it tells less than its column's usually do
	values      []value  // every distinct text of every column
	grams       []int32  // of the values, end to end
	gramInfo    []uint32 // whole numbers, so that sums do not depend on their order
	norms       []float32
	columns     []column
	identifying float64 // the information that singles out one row, in nats
}

type column struct {
	role              role
	dates, monthFirst bool
	brief             bool             // its cells have a few words
	lists             bool             // its cells have commas
	withAddress       bool             // its cells are a name and then an address
	suspect           bool             // may date or price an order, for all that the headers say
	information       float64          // in a cell, in nats, on average
	filled            float64          // the share of cells
	numbered          bool             // mixes words and numbers, as a street address does
	uses              map[string]int32 // how many rows have each word that is no number
}

// A value is one text in one column. It fills one line of the cache.
type value struct {
	text                string // its words, then its joined form, then its numbers
	joinedAt, numbersAt int32
	// A bit for the hash of each letter, each two in a row, and each number.
	letterBits, numberBits uint32
	pairBits               uint64
	letters                int32
	count                  int32 // of rows
	firstGram, gramCount   uint32
	norm                   float32
}

// words are folded, with one space between.
func (v *value) words() string { return v.text[:v.joinedAt] }

// joined is the words without spaces.
func (v *value) joined() string { return v.text[v.joinedAt:v.numbersAt] }

// numbers are only the words that are digits.
func (v *value) numbers() string { return v.text[v.numbersAt:] }

func (v *value) isNumeric() bool { return len(v.numbers()) == int(v.joinedAt) }

func (t *table) row(i int) []uint32 { return t.cells[i*t.width:][:t.width] }

func (t *table) cell(row, column int) *value { return &t.values[t.cells[row*t.width+column]] }

// mostCellBytes bounds the offsets in a value. Nothing past it is compared.
const mostCellBytes = 1 << 28

// newValue writes a value's text to the end of store.
func newValue(words []byte, store *strings.Builder) value {
	words = words[:min(len(words), mostCellBytes)]
	if store.Cap()-store.Len() < 3*len(words) {
		size := max(3*len(words), min(2*store.Cap(), 1<<20))
		store.Reset()
		store.Grow(size)
	}
	start := store.Len()
	store.Write(words)
	text, v := store.String()[start:], value{joinedAt: int32(len(words))}
	previous := uint32(0)
	for word := range strings.SplitSeq(text, " ") {
		store.WriteString(word)
		for _, r := range word {
			v.letters++
			v.letterBits |= 1 << (r % 32)
			v.pairBits |= 1 << ((previous<<8 ^ uint32(r)) * 0x9E3779B1 >> 26)
			previous = uint32(r)
		}
	}
	v.numbersAt = int32(store.Len() - start)
	for word := range strings.SplitSeq(text, " ") {
		if word != "" && isDigit(word[0]) {
			if v.numberBits != 0 {
				store.WriteByte(' ')
			}
			store.WriteString(word)
			v.numberBits |= 1 << (hashText(strings.TrimLeft(word, "0")) % 32)
		}
	}
	v.text = store.String()[start:]
	return v
}

// read returns the values of a column, and each row's among them, from 1.
func (c *column) read(ctx context.Context, rows [][]string, at int) (values []value, cells []uint32) {
	var clean cleaner
	var store strings.Builder
	numbers := map[string]uint32{}
	cells = make([]uint32, len(rows))
	for i := 0; i < len(rows) && c.role != label && (i%1024 != 0 || ctx.Err() == nil); i++ {
		cell := rows[i][at]
		if c.role == name {
			cell = inSpokenOrder(cell)
		}
		words := clean.words(cell)
		if c.role == phone {
			words = phoneDigits(words)
		} else if c.dates {
			words = isoDate(words, c.monthFirst)
		}
		if len(words) == 0 {
			continue
		}
		if cells[i] = numbers[string(words)]; cells[i] == 0 {
			v := newValue(words, &store)
			values = append(values, v)
			cells[i], numbers[v.words()] = uint32(len(values)), uint32(len(values))
		}
	}
	return values, cells
}

// newTable also returns the distinct row of each given one, or -1 for a row
// with nothing to compare.
func newTable(ctx context.Context, rows [][]string, o *Options) (*table, []int32, error) {
	t := &table{width: len(o.Compared), twoSided: o.Split > 0, columns: castColumns(rows, o)}
	values, cells := make([][]value, t.width), make([][]uint32, t.width)
	err := t.eachColumn(ctx, o.Threads, func(c int) { values[c], cells[c] = t.columns[c].read(ctx, rows, o.Compared[c]) })
	if err != nil {
		return nil, nil, err
	}
	offsets, letters := make([]uint32, t.width+1), 0
	for c := range values {
		offsets[c+1] = offsets[c] + uint32(len(values[c]))
		for i := range values[c] {
			letters += int(values[c][i].letters)
		}
	}
	if letters > math.MaxInt32 {
		return nil, nil, errTooLarge
	}
	t.values = pages.Make[value](int(offsets[t.width]) + 1)
	for c := range values {
		copy(t.values[offsets[c]+1:], values[c])
		values[c] = t.values[offsets[c]+1 : offsets[c+1]+1]
	}
	distinct := t.addRows(rows, o, cells, offsets)
	t.identifying, t.rarities = math.Log(float64(t.rows)), make([]uint8, len(t.cells))
	if err := t.eachColumn(ctx, o.Threads, func(c int) { t.describe(c, values[c], offsets[c]) }); err != nil {
		return nil, nil, err
	}
	return t, distinct, t.weighGrams(ctx, letters, o.Threads)
}

func (t *table) eachColumn(ctx context.Context, threads int, work func(column int)) error {
	err := parallel.For(ctx, t.width, threads, func(run *parallel.Run) error {
		for column := range run.All {
			work(column)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return ctx.Err()
}

func number(numbers map[string]int32, key []byte, next int) (n int32, isNew bool) {
	n, ok := numbers[string(key)]
	if !ok {
		n = int32(next)
		numbers[string(key)] = n
	}
	return n, !ok
}

// addRows numbers the blocks and the distinct rows as they come.
func (t *table) addRows(rows [][]string, o *Options, cells [][]uint32, offsets []uint32) (distinct []int32) {
	blockNumbers, rowNumbers := map[string]int32{}, make(map[string]int32, len(rows))
	distinct, t.cells = make([]int32, len(rows)), pages.Make[uint32](len(rows) * t.width)[:0]
	var key []byte
	for i, row := range rows {
		if i == o.Split {
			t.split = t.rows
			clear(rowNumbers)
		}
		key = key[:0]
		for _, at := range o.Exact {
			key = append(append(key, metrics.Fold{Case: true}.Apply(strings.TrimSpace(row[at]))...), 0)
		}
		block, _ := number(blockNumbers, key, len(blockNumbers))
		key = binary.LittleEndian.AppendUint32(key[:0], uint32(block))
		first, isNew := len(t.cells), false
		distinct[i] = -1
		for column := range cells {
			v := cells[column][i]
			if v != 0 {
				v, distinct[i] = v+offsets[column], 0
			}
			t.cells, key = append(t.cells, v), binary.LittleEndian.AppendUint32(key, v)
		}
		if distinct[i] == 0 {
			distinct[i], isNew = number(rowNumbers, key, t.rows)
		}
		if isNew {
			t.rows, t.blocks = t.rows+1, append(t.blocks, block)
		} else {
			t.cells = t.cells[:first]
		}
	}
	if o.Split == len(rows) {
		t.split = t.rows
	}
	return distinct
}

// unseenRows are added to a table's own in every measure of rarity. In a table
// of a few rows, what two of them share would otherwise count as common.
const unseenRows = 30

// surprise is the information in something that so many rows have, in nats.
func (t *table) surprise(rows int32) float64 {
	return math.Log(float64(t.rows+unseenRows) / float64(max(rows, 1)))
}

// information is that in a row, in nats, were its columns independent.
func (t *table) information() (nats float64) {
	for _, c := range t.columns {
		nats += float64(c.information * c.filled)
	}
	return nats
}

// describe takes the statistics of one column, whose values follow offset.
func (t *table) describe(at int, values []value, offset uint32) {
	c, counts := &t.columns[at], make([]int32, len(values))
	var filled, mixed, numeric int32
	for cell := at; cell < len(t.cells); cell += t.width {
		if v := t.cells[cell]; v != 0 {
			counts[v-offset-1]++
			filled++
		}
	}
	surprises := make([]float64, len(values))
	c.uses = map[string]int32{}
	for i := range values {
		v := &values[i]
		v.count, surprises[i] = counts[i], math.Log(float64(filled+unseenRows)/float64(counts[i]))
		c.information += float64(surprises[i]*float64(v.count)) / float64(filled)
		if v.isNumeric() {
			numeric += v.count
			continue
		}
		if v.numberBits != 0 {
			mixed += v.count
		}
		for word := range strings.SplitSeq(v.words(), " ") {
			if word != "" && !isDigit(word[0]) {
				c.uses[word] += v.count
			}
		}
	}
	c.filled, c.numbered = float64(filled)/float64(t.rows), mixed > numeric
	for cell := at; cell < len(t.cells); cell += t.width {
		if v := t.cells[cell]; v != 0 {
			t.rarities[cell] = quantize(float32(surprises[v-offset-1] / c.information))
		}
	}
}
