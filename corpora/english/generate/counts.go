package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/metrics"
)

// eachCounted reads lines that end in a count.
func eachCounted(path string, visit func(text string, count float64)) error {
	return eachLine(path, func(line string) error {
		at := strings.LastIndexByte(line, ' ')
		count, err := strconv.ParseFloat(line[at+1:], 64)
		if at < 0 || err != nil {
			return fmt.Errorf("%s: %q does not end in a count", path, line)
		}
		visit(line[:at], count)
		return nil
	})
}

func readCounts(path string) (map[string]float64, error) {
	counts := map[string]float64{}
	return counts, eachCounted(path, func(text string, count float64) { counts[text] = count })
}

func readPairs(path string) (pairs []lexicon.Pair, err error) {
	// The pairs were counted in this many times as much text as the words.
	const scale = 45
	err = eachCounted(path, func(text string, count float64) {
		first, second, _ := strings.Cut(text, " ")
		pairs = append(pairs, lexicon.Pair{First: first, Second: second, Count: count / scale})
	})
	return pairs, err
}

// Counts for the words that the list of counts lacks. That list ends near
// 13,000, and leaves out American spellings, contractions and most short words.
const (
	uncounted     = 6_000
	uncountedRare = 300
	jargonCount   = 200_000
	americanShare = 2 // times the count of the British spelling
)

func (v vocabulary) count(counts map[string]float64) {
	contractions := [rareLevel + 1]float64{150e6, 60e6, 60e6, 15e6, 1e6, 1e5, 1e5, uncounted}
	short := [rareLevel + 1]float64{30e6, 10e6, 1e6, 2e5, 1e5, 5e4, 2e4, uncountedRare}
	var british []string
	for text, w := range v {
		if w.british && !w.american && counts[text] > 0 {
			british = append(british, text)
		}
	}
	slices.Sort(british)
	for text, w := range v {
		key := lexicon.Key(text)
		switch {
		case strings.Contains(text, "'") && (lexicon.CaseOf(text) == lexicon.Lower || strings.HasPrefix(text, "I'")):
			w.Count = contractions[w.Level]
			if strings.HasSuffix(text, "'s") {
				w.Count = min(w.Count, contractions[everydayLevel])
			}
		case text == "i": // its count is that of "I"
			w.Count = short[w.Level]
		case counts[key] > 0 && !strings.Contains(text, "'"):
			w.Count = counts[key]
		case len(key) <= 2:
			w.Count = short[w.Level]
		case w.american && !w.neutral:
			w.Count = max(uncounted, americanShare*counts[counterpart(key, british)])
		case w.Is(lexicon.Rare):
			w.Count = uncountedRare
		default:
			w.Count = uncounted
		}
		if w.jargon {
			w.Count, w.Level = max(w.Count, jargonCount), min(w.Level, jargonLevel)
		}
	}
}

func (w *word) Is(flags lexicon.Flags) bool { return w.Flags&flags != 0 }

// counterpart returns the British spelling nearest to an American one, or "".
func counterpart(american string, british []string) (nearest string) {
	query, least := metrics.OSA.Prepare(american), 3
	for _, text := range british {
		if distance, ok := query.Within(text, least-1); ok && text[0] == american[0] {
			nearest, least = text, distance
		}
	}
	return nearest
}
