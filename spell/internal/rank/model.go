package rank

import (
	"github.com/fuzzy/fuzzy/search"
	"github.com/fuzzy/fuzzy/spell/internal/channel"
)

// The features of a candidate. Its score is their weighted sum; less is better.
const (
	slipCost      = iota // the channel's cost of typing the word for this one
	rootSlipCost         // its square root: who slips once is likely to slip again
	wordCost             // minus the logarithm of its probability
	wordLevel            // how advanced it is
	rareWord             // 1 if it is rare
	otherCase            // 1 if it has capitals that were not typed
	soundEdits           // OSA distance between the sounds
	syllableEdits        // OSA distance between the sounds with their vowels
	otherEnding          // 1 if the last sounds differ
	strayLetters         // in one and not in the other, in any order
	featureCount
)

type features [featureCount]float32

func (f *features) dot(weights *features) (sum float32) {
	for i, value := range f {
		sum += float32(value * weights[i])
	}
	return sum
}

// farEdits stands for every greater number of edits too.
const farEdits = 6

// A Scale turns features into scores, and knows which scores are out of reach.
type Scale struct {
	Weights features
	// LeastSlip is what the slips of a right answer so many edits away add to
	// its score, at the least but for a few.
	LeastSlip [farEdits + 1]float32
	// LeastScore is the same for the whole score of one first found in each ring.
	LeastScore [rings]float32
}

// A Model is all that training learns.
type Model struct {
	Channel channel.Model
	Scale
}

// Sections implements [search.Flat].
func (m *Model) Sections(s *search.Sections) {
	m.Channel.Sections(s)
	search.Value(s, &m.Scale)
}

// neutralScale is the plain noisy channel, for languages without a model.
func neutralScale() Scale {
	return Scale{
		Weights:   features{slipCost: 1, wordCost: 1, otherCase: 1.5},
		LeastSlip: [...]float32{0, 4, 8, 12, 16, 20, 24},
	}
}
