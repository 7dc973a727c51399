package sieve

import (
	"encoding/binary"

	"github.com/fuzzy/fuzzy/internal/wordstore"
	"github.com/fuzzy/fuzzy/kernels/edit"
)

// A wordText is a word or a query, from which to take keys.
type wordText struct {
	words   *wordstore.Words
	length  int
	codes   []byte
	letters []rune // instead, where codes would confuse them
	// prefixes[i] is the hash of the first i letters, a polynomial in hashBase,
	// so that the hash of any window follows. powers[i] is hashBase to the i.
	prefixes, powers []uint64
	hashed           bool
}

const hashBase = 0x100000001b3

func (t *wordText) reset(text string) {
	if t.hashed = false; t.words.SharesCodes() {
		t.letters = edit.AppendLetters(t.letters[:0], text)
		t.length = len(t.letters)
	} else {
		t.codes = t.words.AppendCodes(t.codes[:0], text)
		t.length = len(t.codes)
	}
}

var lowBytes = [16]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// packed returns the at most eight codes from start up to end, the first in the low byte.
func (t *wordText) packed(start, end int) uint64 {
	return binary.LittleEndian.Uint64(t.codes[start:start+8]) & lowBytes[(end-start)&15]
}

// hash prepares window.
func (t *wordText) hash() {
	if t.hashed {
		return
	}
	t.hashed = true
	for n := len(t.powers); n <= t.length; n++ {
		t.powers, t.prefixes = append(t.powers, 1), append(t.prefixes, 0)
		if n > 0 {
			t.powers[n] = t.powers[n-1] * hashBase
		}
	}
	if t.words.SharesCodes() {
		hashPrefixes(t.prefixes[1:], t.letters)
	} else {
		hashPrefixes(t.prefixes[1:], t.codes)
	}
}

func hashPrefixes[L byte | rune](hashes []uint64, letters []L) {
	hash, hashes := uint64(0), hashes[:len(letters)]
	for i, letter := range letters {
		hash = hash*hashBase + uint64(letter)
		hashes[i] = hash
	}
}

// window returns the hash of the letters from start up to end.
func (t *wordText) window(start, end int) uint64 {
	return t.prefixes[end] - t.prefixes[start]*t.powers[end-start]
}

// step returns letter i less the one before it.
func (t *wordText) step(i int) uint64 { return t.window(i, i+1) - t.window(i-1, i) }
