package spell

import (
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/spell/internal/rank"
)

// foreignMarkers are the commonest words of other languages in Latin letters.
// Many are also listed as English words or abbreviations.
const foreignMarkers = " al als auch auf aus avec che con da dans das de dei del dem den der des det di die du ein eine el em en er es est " +
	"et för für het il ist je jest la las le les los mit na nicht nie niet não och og om op ou par para pas por pour que qui se sie " +
	"som sont sur te um uma un una und une van von voor wird zu zum är être "

// isForeign reports whether the words around text[start:end] are in another
// language: many are unknown and no slips, or some are and its small words show.
func (r *reader) isForeign(start, end int) bool {
	const reach = 120
	before, after := r.text[max(0, start-reach):start], r.text[end:min(len(r.text), end+reach)]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, after, _ := strings.Cut(after, "\n")
	near := r.census(before[lineStart:])
	if near.add(r.census(line)); near.words >= 5 && near.strange == 0 {
		return false
	}
	// The rest of the paragraph counts too.
	far := near
	for before = before[:lineStart]; before != ""; before = before[:lineStart] {
		lineStart = strings.LastIndexByte(before[:len(before)-1], '\n') + 1
		if strings.TrimSpace(before[lineStart:]) == "" {
			break
		}
		far.add(r.census(before[lineStart:]))
	}
	for line := range strings.Lines(after) {
		if strings.TrimSpace(line) == "" {
			break
		}
		far.add(r.census(line))
	}
	return near.isForeign(r.all) || far.isForeign(r.all)
}

// A census counts words: all, those that are neither known nor slips, and of
// those the foreign markers.
type census struct{ words, strange, markers int }

func (c *census) add(other census) {
	c.words, c.strange, c.markers = c.words+other.words, c.strange+other.strange, c.markers+other.markers
}

func (c *census) isForeign(strict bool) bool {
	least := 4
	if strict {
		least = 12
	}
	return c.markers >= 1 && c.strange >= 2 && 2*c.strange >= c.words || c.markers >= 2 && c.strange >= 3 && 4*c.strange >= c.words ||
		c.strange >= least && 2*c.strange >= c.words
}

func (r *reader) census(line string) (c census) {
	const mostFields = 1 << 16
	if len(r.fields) > mostFields || r.fields == nil {
		r.fields = map[uint64]census{}
	}
	for field := range strings.FieldsSeq(line) {
		hash := hashOf(field)
		one, met := r.fields[hash]
		if !met {
			one = r.censusOfWord(lexicon.Normalize(strings.Trim(field, `()"'.,;:!?¿¡«»“”„`)))
			r.fields[hash] = one
		}
		c.add(one)
	}
	return c
}

func (r *reader) censusOfWord(word string) census {
	if len(word) < 2 || !isWord(word) || lexicon.CaseOf(word) > lexicon.Title {
		return census{}
	}
	isEnglish := r.Lexicons[0].English
	_, stem, _ := r.Clitics(word)
	switch listing, _ := r.Lookup(stem); {
	case isEnglish && len(word) <= 5 && strings.Contains(foreignMarkers, " "+strings.ToLower(word)+" "):
		return census{1, 1, 1}
	case !isEnglish && listing < rank.ListedRare && englishListing(word) == rank.Listed:
		// In any other language, passages of English are the likeliest.
		if id, _ := findEnglish(word); English().lexicon.Commonest(id).Cost() < smallWord {
			return census{1, 1, 1}
		}
		return census{1, 1, 0}
	case listing == rank.Unlisted:
		if d := r.doubtOf(word, asWord); d == nil || !r.judge(d, asWord) || d.odds < plainOdds {
			return census{1, 1, 0}
		}
	}
	return census{1, 0, 0}
}
