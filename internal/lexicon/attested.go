package lexicon

import "github.com/zeebo/xxh3"

// An Attestation says where a word has been seen that is too obscure to list. It
// is no suggestion and not surely correct, but it may well be meant.
type Attestation uint8

// The attestations.
const (
	Unattested Attestation = iota
	Arcane                 // in the largest lists of words and names
	Obscure                // in large dictionaries
	Technical              // in programs
)

// An Attested word is one for [Build] to remember without listing it.
type Attested struct {
	Text string
	Attestation
}

func attestedHash(key string, a Attestation) uint64 { return xxh3.HashStringSeed(key, uint64(a)) }

func (x *Lexicon) addAttested(words []Attested) {
	x.attested = newBloom(len(words) * 4 / 3) // it is asked thrice
	for _, w := range words {
		x.attested.add(attestedHash(Key(Normalize(w.Text)), w.Attestation))
	}
}

// Attests returns the strongest attestation of key. It may err on the high side.
func (x *Lexicon) Attests(key string) Attestation {
	a := Technical
	for a > Unattested && !x.attested.has(attestedHash(key, a)) {
		a--
	}
	return a
}
