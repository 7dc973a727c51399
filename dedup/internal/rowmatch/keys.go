// Rows are compared only with those that share their rarest keys. Cells and
// words, alone and in twos, are enough where rows say much. Where they say
// little, all of those are common, and one slip spoils most. There, keys also
// join a word to one end of its neighbour, and take the whole row less any one
// cell, word or, in the shortest rows, letter.

package rowmatch

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

const (
	mostKeyWords = 40 // of one cell, that make keys
	// In a larger table, hardly a trigram is rare enough to be read.
	mostRowsWithTrigrams = 20_000
	// A table is narrow if its rows could not be singled out so many times over.
	narrowRedundancy = 3.5
	cellReach        = 7 // how far apart two cells of one key may be
	shortestRows     = 2 // words
	scatter          = 0x9E3779B97F4A7C15
)

func hashText(text string) uint64 { return xxh3.HashString(text) }

func combine(a, b uint64) uint64 { return (bits.RotateLeft64(a, 29) ^ b) * scatter }

// A keyMaker lists the keys of rows. It belongs to one goroutine.
type keyMaker struct {
	*table
	narrow bool
	salt   uint64
	keys   []uint32
	words  []keyWord
	cells  []uint64
}

type keyWord struct {
	text string
	hash uint64
}

func (t *table) isNarrow() bool {
	return t.rows <= mostRowsWithTrigrams || t.information() < narrowRedundancy*t.identifying
}

func (k *keyMaker) add(key uint64) { k.keys = append(k.keys, uint32(combine(key, k.salt)>>32)) }

// addRow appends the keys of a row, perhaps some twice.
func (k *keyMaker) addRow(row int) {
	k.salt, k.words, k.cells = uint64(k.blocks[row]), k.words[:0], k.cells[:0]
	for _, number := range k.row(row) {
		if number == 0 {
			continue
		}
		v, first, sum := &k.values[number], len(k.words), uint64(0)
		for text := range strings.SplitSeq(v.words(), " ") {
			if len(k.words)-first == mostKeyWords {
				break
			}
			hash := hashText(text)
			k.words, sum = append(k.words, keyWord{text, hash}), sum+hash
		}
		if k.cells = append(k.cells, sum); len(k.words)-first > 1 {
			k.add(hashText(v.joined()))
		}
		if k.rows <= mostRowsWithTrigrams {
			for _, gram := range k.gramsOf(v) {
				k.add(uint64(gram) * scatter)
			}
		}
	}
	for i, w := range k.words {
		if k.add(w.hash); i > 0 {
			k.add(combine(k.words[i-1].hash, w.hash))
		}
	}
	for i, cell := range k.cells {
		for _, other := range k.cells[i+1 : min(i+1+cellReach, len(k.cells))] {
			k.add(combine(cell, other) + 3)
		}
	}
	if k.narrow {
		k.addEnds()
		k.addRemainders()
	}
}

// addEnds joins each word to the first and to the last letters of its
// neighbours. The last word counts as a neighbour of the first.
func (k *keyMaker) addEnds() {
	const end = 2 // bytes
	previous := k.words[len(k.words)-1]
	for _, w := range k.words {
		for _, two := range [...][2]keyWord{{previous, w}, {w, previous}} {
			text := two[1].text
			k.add(combine(two[0].hash, hashText(text[:min(end, len(text))])+1))
			k.add(combine(two[0].hash, hashText(text[max(len(text)-end, 0):])+2))
		}
		previous = w
	}
}

func (k *keyMaker) addRemainders() {
	var whole uint64
	for _, sum := range k.cells {
		whole += sum
	}
	k.add(whole)
	for _, sum := range k.cells {
		if len(k.cells) > 1 {
			k.add(whole - sum)
		}
	}
	for _, w := range k.words {
		if len(k.words) > 1 {
			k.add(whole - w.hash)
		}
		var buffer [64]byte
		for at := 0; at < len(w.text) && len(k.words) <= shortestRows && len(w.text) <= len(buffer); {
			_, size := utf8.DecodeRuneInString(w.text[at:])
			k.add(whole - w.hash + xxh3.Hash(append(append(buffer[:0], w.text[:at]...), w.text[at+size:]...)))
			at += size
		}
	}
}
