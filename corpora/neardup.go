package corpora

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// NearDuplicates makes up documents, hashes and people, and near-copies of
// them, for examples and tests. The same seed and calls give the same data. It
// belongs to one goroutine.
type NearDuplicates struct{ random *rand.Rand }

// NewNearDuplicates returns a generator.
func NewNearDuplicates(seed uint64) *NearDuplicates {
	return &NearDuplicates{rand.New(rand.NewPCG(seed, 0x6e656172))}
}

// rank picks one of n things by Zipf's law, flattened for the commonest few.
func (g *NearDuplicates) rank(n, flat int) int {
	return int(float64(flat)*math.Pow(float64(n+flat)/float64(flat), g.random.Float64())) - flat
}

// madeUpWord spells a number as a word of about so many syllables.
func madeUpWord(number, syllables int) string {
	const onsets, vowels, codas = "bcdfghjklmnprstvwz", "aeiou", "nrlsmtdk"
	random := rand.NewPCG(uint64(number), uint64(syllables))
	var word []byte
	for range syllables {
		bits := random.Uint64()
		word = append(word, onsets[bits%18], vowels[bits>>16%5])
		if bits>>32%3 == 0 {
			word = append(word, codas[bits>>48%8])
		}
	}
	return string(word)
}

func (g *NearDuplicates) word() string {
	rank := g.rank(100_000, 3)
	switch {
	case rank < 30:
		return madeUpWord(rank, 1)
	case rank < 1000:
		return madeUpWord(rank, 2)
	}
	return madeUpWord(rank, 3)
}

// Document returns so many words, as unevenly common as those of a language.
func (g *NearDuplicates) Document(words int) string {
	text := make([]string, words)
	for i := range text {
		text[i] = g.word()
	}
	return strings.Join(text, " ")
}

// Reword returns text with so many of its words, at random places, replaced.
func (g *NearDuplicates) Reword(text string, changes int) string {
	words := strings.Fields(text)
	for _, at := range g.random.Perm(len(words))[:min(changes, len(words))] {
		words[at] = g.word()
	}
	return strings.Join(words, " ")
}

// Documents returns n documents of so many words. About the given share of them
// are earlier ones with up to 3% of their words replaced.
func (g *NearDuplicates) Documents(n, words int, copies float64) []string {
	texts := make([]string, n)
	for i := range texts {
		if i > 0 && g.random.Float64() < copies {
			texts[i] = g.Reword(texts[g.random.IntN(i)], g.random.IntN(2+words*3/100))
		} else {
			texts[i] = g.Document(words)
		}
	}
	return texts
}

// Hash returns a random code of so many bits.
func (g *NearDuplicates) Hash(bits int) []uint64 {
	code := make([]uint64, (bits+63)/64)
	for i := range code {
		code[i] = g.random.Uint64() >> max(0, 64*(i+1)-bits)
	}
	return code
}

// Flip returns a copy of a code of so many bits, at most flips away from it.
func (g *NearDuplicates) Flip(code []uint64, bits, flips int) []uint64 {
	code = slices.Clone(code)
	for range flips {
		bit := g.random.IntN(bits)
		code[bit/64] ^= 1 << (bit % 64)
	}
	return code
}

// Hashes returns n codes of so many bits. About the given share of them are
// earlier ones with up to so many bits flipped.
func (g *NearDuplicates) Hashes(n, bits int, copies float64, flips int) [][]uint64 {
	codes := make([][]uint64, n)
	for i := range codes {
		if i > 0 && g.random.Float64() < copies {
			codes[i] = g.Flip(codes[g.random.IntN(i)], bits, g.random.IntN(flips+1))
		} else {
			codes[i] = g.Hash(bits)
		}
	}
	return codes
}

// People is a made-up table.
type People struct {
	Header []string
	Rows   [][]string
	Person []int // equal for the rows of one person
}

// The columns of [People].
const (
	givenColumn = iota
	surnameColumn
	streetColumn
	townColumn
	postcodeColumn
	phoneColumn
	birthColumn
	peopleColumns
)

// People returns a table of n rows. About the share copies of them repeat an
// earlier person, with slips. About the share housemates are new people with an
// earlier one's surname, address and telephone.
func (g *NearDuplicates) People(n int, copies, housemates float64) People {
	p := People{Header: []string{"first_name", "last_name", "street", "town", "postcode", "phone", "birth_date"}}
	var originals [][]string
	for range n {
		person, row := len(originals), g.person()
		switch x := g.random.Float64(); {
		case person > 0 && x < copies:
			person = g.random.IntN(person)
			row = g.withSlips(originals[person], row)
		case person > 0 && x < copies+housemates:
			other := originals[g.random.IntN(person)]
			for row[givenColumn] == other[givenColumn] {
				row = g.person()
			}
			copy(row[surnameColumn:birthColumn], other[surnameColumn:])
			fallthrough
		default:
			originals = append(originals, row)
		}
		p.Rows, p.Person = append(p.Rows, row), append(p.Person, person)
	}
	return p
}

func (g *NearDuplicates) person() []string {
	name := func(kind, rank, syllables int) string {
		word := madeUpWord(kind<<24+rank, syllables)
		return strings.ToUpper(word[:1]) + word[1:]
	}
	r, town := g.random, g.rank(5000, 5)
	ways := [...]string{"Street", "Road", "Avenue", "Lane", "Drive"}
	row := make([]string, peopleColumns)
	row[givenColumn] = name(1, g.rank(3000, 15), 2)
	row[surnameColumn] = name(2, g.rank(100_000, 20), 3)
	row[streetColumn] = fmt.Sprint(1+g.rank(2000, 20), " ", name(3, g.rank(30_000, 30), 3), " ", ways[r.IntN(len(ways))])
	row[townColumn] = name(4, town, 3)
	row[postcodeColumn] = fmt.Sprintf("%04d%d", town*7919%10_000, r.IntN(4))
	row[phoneColumn] = fmt.Sprintf("%03d-%03d-%04d", 200+town%800, r.IntN(1000), r.IntN(10_000))
	row[birthColumn] = fmt.Sprintf("%d-%02d-%02d", 1935+r.IntN(75), 1+r.IntN(12), 1+r.IntN(28))
	return row
}

// withSlips returns a copy of row as someone else would enter it, at a time when
// a cell may have become that of other.
func (g *NearDuplicates) withSlips(row, other []string) []string {
	row = slices.Clone(row)
	for range 1 + g.random.IntN(3) {
		switch column := g.random.IntN(len(row)); g.random.IntN(10) {
		case 0, 1:
			row[column] = ""
		case 2:
			row[streetColumn] = strings.NewReplacer("Street", "St", "Road", "Rd", "Avenue", "Ave").Replace(row[streetColumn])
			row[column] = strings.ToUpper(row[column])
		case 3:
			row[givenColumn] = row[givenColumn][:min(1, len(row[givenColumn]))]
		case 4:
			changed := [...]int{surnameColumn, streetColumn, phoneColumn}[column%3]
			row[changed] = other[changed]
		default:
			row[column] = g.mistype(row[column])
		}
	}
	return row
}

func (g *NearDuplicates) mistype(cell string) string {
	if len(cell) < 3 {
		return cell
	}
	at := 1 + g.random.IntN(len(cell)-2)
	switch g.random.IntN(3) {
	case 0:
		return cell[:at] + cell[at+1:]
	case 1:
		return cell[:at] + cell[at+1:at+2] + cell[at:at+1] + cell[at+2:]
	}
	return cell[:at] + cell[at-1:at] + cell[at+1:]
}
