package lexicon

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/metrics"
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/sieve"
)

// An Entry is a word or phrase for [Build].
type Entry struct {
	Text  string
	Count float64 // above 0
	Level uint8   // from 0 to 7
	Flags Flags
}

// A Source is what a lexicon is built from.
type Source struct {
	Entries  []Entry // the counts of repeated entries add up
	Pairs    []Pair
	Attested []Attested
	English  bool
}

// uncommonCost is that of a word met once in about two million.
const uncommonCost = 14.5

// A family is the entries with one key.
type family struct {
	key     string
	entries []Entry
}

// Build makes a lexicon, on at most threads goroutines. It changes the entries.
func Build(ctx context.Context, source Source, threads int) (*Lexicon, error) {
	families, total := group(source.Entries)
	x := &Lexicon{
		Facts:   Facts{Total: total, English: source.English},
		slots:   newSlots(len(families)),
		entries: make([]uint32, len(families)),
	}
	keys := make([]string, len(families))
	var scripts [256]int
	size := 0
	for id, f := range families {
		keys[id], size = f.key, size+len(f.key)
		insert(x.slots, f.key, id)
		x.entries[id] = x.addForms(f)
		if form := x.Commonest(id); id == int(x.FirstUncommon) && form.Cost() < uncommonCost && !form.Is(Rare) {
			x.FirstUncommon++
		}
		x.Longest = max(x.Longest, int32(len(f.key)))
		x.Phrases = x.Phrases || strings.ContainsFunc(f.key, func(r rune) bool { return r < 'a' })
		if scripts[ScriptOf(f.key)]++; scripts[ScriptOf(f.key)] > scripts[x.Script] {
			x.Script = ScriptOf(f.key)
		}
	}
	var sounds []string
	if source.English {
		sounds = x.addSounds(families)
	}
	x.sieved = size > mostScanned
	if err := x.index(ctx, keys, sounds, threads); err != nil {
		return nil, err
	}
	x.addPairs(source.Pairs)
	x.addTrigrams(keys)
	x.addAttested(source.Attested)
	return x, nil
}

// addSounds files the keys under their sounds, which it returns.
func (x *Lexicon) addSounds(families []family) (sounds []string) {
	ids := map[string][]uint32{}
	for id, f := range families {
		if f.entries[0].Flags&Rare == 0 {
			sound := string(AppendSound(nil, AppendSyllables(nil, f.key)))
			if ids[sound] = append(ids[sound], uint32(id)); len(ids[sound]) == 1 {
				sounds = append(sounds, sound)
			}
		}
	}
	x.voicedEnds = []uint32{0}
	for _, sound := range sounds {
		x.voiced = append(x.voiced, ids[sound]...)
		x.voicedEnds = append(x.voicedEnds, uint32(len(x.voiced)))
	}
	return sounds
}

// mostScanned is the size of keys, in bytes, beyond which a sieve's tables pay.
const mostScanned = 2 << 20

// index builds the search indexes. A sieve of the common keys is made ready for
// the given limits, and the others make their tables when those pay.
func (x *Lexicon) index(ctx context.Context, keys, sounds []string, threads int, prepare ...int) error {
	build := func(index **search.Index[string], items []string, prepare []int) (err error) {
		var method search.Method[string] = new(scan)
		if x.sieved {
			method = sieve.Words{Metric: metrics.OSA, Prepare: prepare}
		}
		*index, err = search.Build(ctx, items, method, search.Options{Threads: threads})
		return err
	}
	return cmp.Or(
		build(&x.Common, keys[:x.FirstUncommon], prepare),
		build(&x.Uncommon, keys[x.FirstUncommon:], nil),
		build(&x.Sounds, sounds, nil))
}

func newSlots(keys int) []uint32 { return make([]uint32, keys+keys/2+1) }

// insert adds a key that is not in the table.
func insert(slots []uint32, key string, id int) {
	slot, tag, _ := home(slots, key)
	for slots[slot] != 0 {
		slot = next(slots, slot)
	}
	slots[slot] = tag | uint32(id+1)
}

// group files entries under their keys. Families, and the entries in each, go
// by falling count with the rare ones last, and then as they came.
func group(entries []Entry) (families []family, total float64) {
	families = make([]family, 0, len(entries))
	slots := newSlots(len(entries))
	keyOf := func(id int) string { return families[id].key }
	for i := range entries {
		e := &entries[i]
		e.Text = Normalize(e.Text)
		key := Key(e.Text)
		if key == "" {
			continue
		}
		if key == e.Text {
			key = e.Text // one copy serves both
		}
		total += e.Count
		if _, id := probe(slots, key, keyOf); id >= 0 {
			families[id].add(*e)
		} else {
			insert(slots, key, len(families))
			families = append(families, family{key, entries[i : i+1 : i+1]})
		}
	}
	for _, f := range families {
		slices.SortStableFunc(f.entries, commonerFirst)
	}
	slices.SortStableFunc(families, func(a, b family) int { return commonerFirst(a.entries[0], b.entries[0]) })
	return families, total
}

func commonerFirst(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Flags&Rare, b.Flags&Rare), cmp.Compare(b.Count, a.Count))
}

func (f *family) add(e Entry) {
	for i := range f.entries {
		if f.entries[i].Text == e.Text {
			f.entries[i].Count += e.Count
			return
		}
	}
	f.entries = append(f.entries, e)
}

// addForms returns a family's entry, after listing its spellings if need be.
func (x *Lexicon) addForms(f family) uint32 {
	start := uint32(len(x.spellings))
	for i, e := range f.entries {
		capitals, text := CaseOf(e.Text), e.Text
		cost := min(math.Round(costUnit*math.Log(x.Total/e.Count)), math.MaxUint16)
		form := uint32(cost) | uint32(e.Level)<<levelShift | uint32(e.Flags) | uint32(capitals)<<caseShift
		if capitals.Apply(f.key) == text {
			if text = ""; len(f.entries) == 1 {
				return form
			}
		}
		if i+1 < len(f.entries) {
			form |= more
		}
		x.spellings = binary.LittleEndian.AppendUint32(x.spellings, form)
		x.spellings = append(binary.AppendUvarint(x.spellings, uint64(len(text))), text...)
	}
	return listed | start
}
