package channel

import "github.com/fuzzy/fuzzy/kernels/edit"

// The costs of slips in a language that nothing was learned about, in nats.
// There are many ways to type a wrong or an extra letter, so each is unlikely.
const (
	doublingCost    = 4
	swapCost        = 4.5
	omissionCost    = 5.5
	extraLetterCost = 7
	wrongLetterCost = 7.5
	firstLetterCost = 1 // on top, since people seldom get the first letter wrong
)

// Neutral is like [Typo], for any language. It belongs to one goroutine.
type Neutral struct {
	typed, intended []rune
	table           []float32
}

// Reset makes key the typed word.
func (n *Neutral) Reset(key string) { n.typed = edit.AppendLetters(n.typed[:0], key) }

// Cost returns the cost of typing the word when key was meant.
func (n *Neutral) Cost(key string) float32 {
	n.intended = edit.AppendLetters(n.intended[:0], key)
	intended, typed := n.intended, n.typed
	width := len(typed) + 1
	table := append(n.table[:0], 0)
	for j := range typed {
		table = append(table, table[j]+loneCost(typed, j, extraLetterCost))
	}
	for i, meant := range intended {
		above, omitted := i*width, loneCost(intended, i, omissionCost)
		table = append(table, table[above]+omitted)
		for j, l := range typed {
			best := table[above+j]
			if l != meant {
				best += wrongLetterCost
			}
			best = min(best, table[above+j+1]+omitted, table[above+width+j]+loneCost(typed, j, extraLetterCost))
			if i > 0 && j > 0 && l == intended[i-1] && typed[j-1] == meant {
				best = min(best, table[above-width+j-1]+swapCost)
			}
			table = append(table, best)
		}
	}
	n.table = table
	if len(typed) > 0 && len(intended) > 0 && typed[0] != intended[0] {
		return table[len(table)-1] + firstLetterCost
	}
	return table[len(table)-1]
}

// loneCost is the cost of letter i being in one word and not in the other.
func loneCost(word []rune, i int, usual float32) float32 {
	if i > 0 && word[i-1] == word[i] {
		return doublingCost
	}
	return usual
}
