// Package lexicon is a spelling dictionary laid out in flat sections, so that a
// saved or embedded one is used where it lies.
//
// Words are filed under their [Key], and keys are numbered from the most
// frequent down. A hash table finds a key, and search indexes find the keys
// that are spelled nearly alike and that sound nearly alike.
package lexicon

import (
	"encoding/binary"
	"math/bits"

	"github.com/fuzzy/fuzzy/search"
	"github.com/zeebo/xxh3"
)

// A Lexicon never changes, and goroutines may share it.
type Lexicon struct {
	// Common and Uncommon hold the keys, under OSA distance; those in Uncommon
	// have ids from FirstUncommon on. Nearly every answer is a common word, so
	// that small index is searched first.
	Common, Uncommon *search.Index[string]
	// Sounds holds the sounds of the keys that are not rare, each once. It is
	// empty unless the lexicon is English.
	Sounds *search.Index[string]
	Facts

	slots      []uint32 // open addressing: some bits of the hash, then id+1
	entries    []uint32 // for each key, its one form, or listed and an offset in spellings
	spellings  []byte   // runs of: form, length, text
	voiced     []uint32 // the ids of keys, by sound
	voicedEnds []uint32 // 0, then where those of each sound end
	pairs      []uint32 // by first id, and then sorted: second id, affinity
	pairEnds   []uint32 // 0, then where those of each common key end
	trigrams   []uint8
	attested   bloom
	sieved     bool // the indexes are sieves, not scans
}

// Facts describe a lexicon as a whole.
type Facts struct {
	Total         float64 // the sum of all counts
	LeastPair     float64 // pairs with a lower count were left out
	FirstUncommon int32
	Longest       int32  // bytes in the longest key
	Script        Script // of most words
	English       bool
	Phrases       bool // some keys hold more than letters
	_             [5]byte
}

// A Form is one spelling of a key, with what is known of it.
type Form struct {
	bits uint32
	text string // empty if it follows from the key and the case
}

// Flags mark forms that need special treatment.
type Flags uint32

// The flags.
const (
	Rare      Flags = 1 << (19 + iota) // a real word, but maybe more often a slip for a common one
	Offensive                          // correct, but never suggested
	Noun                               // has a possessive
)

// The other bits of a form. The cost takes the lowest 16.
const (
	costUnit   = 1024
	levelShift = 16
	caseShift  = 24
	more       = 1 << 30 // another form follows
	listed     = 1 << 31
)

// Cost is minus the natural logarithm of the form's probability.
func (f Form) Cost() float32 { return float32(uint16(f.bits)) / costUnit }

// Level says how advanced the word is, from 0 to 7.
func (f Form) Level() int { return int(f.bits >> levelShift & 7) }

// Is reports whether the form has one of the flags.
func (f Form) Is(flags Flags) bool { return Flags(f.bits)&flags != 0 }

// Case returns the form's use of capitals.
func (f Form) Case() Case { return Case(f.bits >> caseShift & 3) }

// Plain reports whether the form is just its key, in its case.
func (f Form) Plain() bool { return f.text == "" }

// Text spells the form out, given its key.
func (f Form) Text(key string) string {
	if f.Plain() {
		return f.Case().Apply(key)
	}
	return f.text
}

// Key returns the key with the given id.
func (x *Lexicon) Key(id int) string {
	index := x.Common
	if id >= int(x.FirstUncommon) {
		index, id = x.Uncommon, id-int(x.FirstUncommon)
	}
	key, _ := index.Item(id)
	return key
}

// Len returns the number of keys.
func (x *Lexicon) Len() int { return len(x.entries) }

// Sounding returns the ids of the keys that have a sound, in order.
func (x *Lexicon) Sounding(sound int) []uint32 {
	return x.voiced[x.voicedEnds[sound]:x.voicedEnds[sound+1]]
}

// Find returns the id of key, or -1.
func (x *Lexicon) Find(key string) (id int, ok bool) {
	_, id = probe(x.slots, key, x.Key)
	return id, id >= 0
}

// probe returns the slot that holds key and its id, or else a free slot and -1.
func probe(slots []uint32, key string, keyOf func(id int) string) (slot, id int) {
	slot, tag, idMask := home(slots, key)
	for ; slots[slot] != 0; slot = next(slots, slot) {
		if id := int(slots[slot]&idMask) - 1; slots[slot]&^idMask == tag && keyOf(id) == key {
			return slot, id
		}
	}
	return slot, -1
}

func home(slots []uint32, key string) (slot int, tag, idMask uint32) {
	hash := xxh3.HashString(key)
	idMask = 1<<bits.Len(uint(len(slots))) - 1
	return int(hash >> 32 * uint64(len(slots)) >> 32), uint32(hash) &^ idMask, idMask
}

func next(slots []uint32, slot int) int {
	if slot++; slot < len(slots) {
		return slot
	}
	return 0
}

// AppendForms appends the spellings of a key to dst, the most frequent first.
func (x *Lexicon) AppendForms(dst []Form, id int) []Form {
	entry := x.entries[id]
	if entry&listed == 0 {
		return append(dst, Form{bits: entry})
	}
	for rest := x.spellings[entry&^listed:]; ; {
		form := binary.LittleEndian.Uint32(rest)
		length, size := binary.Uvarint(rest[4:])
		text := rest[4+size:][:length]
		dst = append(dst, Form{form, View(text)})
		if form&more == 0 {
			return dst
		}
		rest = rest[4+size+len(text):]
	}
}

// Commonest returns the most frequent spelling of a key.
func (x *Lexicon) Commonest(id int) Form {
	if entry := x.entries[id]; entry&listed == 0 {
		return Form{bits: entry}
	}
	var buffer [4]Form
	return x.AppendForms(buffer[:0], id)[0]
}
