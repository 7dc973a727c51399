package words

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/kernels"
)

func translate(words []string, letter func(r rune) rune) []string {
	translated := make([]string, len(words))
	for i, word := range words {
		translated[i] = strings.Map(letter, word)
	}
	return translated
}

// otherScripts writes the same words in other letters, so that the answers and
// the work are the same but for decoding.
func otherScripts(b *harness.B) {
	words := small.words(b)
	// Chinese has too many letters for a byte. These entries add 5,000, and match nothing.
	crowd := make([]string, 100)
	for r := range rune(5000) {
		crowd[r/50] += string(0x5000 + r)
	}
	scripts := []struct {
		name   string
		letter func(rune) rune
		extra  []string
		slower float64
	}{
		{"Cyrillic", func(r rune) rune { return r - 'a' + 'а' }, nil, 1.5},
		{"accented", func(r rune) rune { return []rune("àbçdéfghîjklmñöpqrstüvwxyz")[r-'a'] }, nil, 1.5},
		{"Chinese", func(r rune) rune { return r - 'a' + '一' }, crowd, 3},
	}
	for edits := 1; edits <= 3; edits++ {
		queries, limit := queriesAt(b, edits), strconv.Itoa(edits)
		jobs := []job{newJob(b, words, queries, "-d", limit)}
		for _, s := range scripts {
			jobs = append(jobs, newJob(b, append(translate(words, s.letter), s.extra...), translate(queries, s.letter), "-d", limit))
		}
		inTurns(b, 8-2*edits, jobs...)
		want := withoutText(b, jobs[0].output)
		for i, s := range scripts {
			b.Compare(harness.Comparison{
				What: fmt.Sprintf("%s, d=%d", s.name, edits), Peer: "the same in ASCII", Itself: true, Target: 1 / s.slower,
				Ours: jobs[i+1].perQuery(), Theirs: jobs[0].perQuery(),
				Answers: harness.Agree(withoutText(b, jobs[i+1].output) == want),
			})
		}
	}
	chineseWords(b, words)
}

// chineseWords draws letters by Zipf's law from 5,000, so that most words have
// some that share a code.
func chineseWords(b *harness.B, shapes []string) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.05, 8, 4999)
	letter := func(rune) rune { return '一' + rune(zipf.Uint64()) }
	chinese := translate(shapes, letter)
	for edits := 1; edits <= 3; edits++ {
		limit := strconv.Itoa(edits)
		ascii := newJob(b, shapes, slips(random, shapes, 10000, func(rune) rune { return 'a' + random.Int32N(26) }), "-d", limit)
		ours := newJob(b, chinese, slips(random, chinese, 10000, letter), "-d", limit)
		inTurns(b, 3, ascii, ours)
		b.Compare(harness.Comparison{
			What: fmt.Sprintf("5,000 Chinese letters by Zipf's law, d=%d", edits), Peer: "ASCII of the same lengths", Itself: true,
			Target: 1.0 / 3, Ours: ours.perQuery(), Theirs: ascii.perQuery(),
		})
	}
}

// slips returns n entries, each with one letter replaced.
func slips(random *rand.Rand, entries []string, n int, letter func(rune) rune) []string {
	queries := make([]string, n)
	for i := range queries {
		letters := []rune(entries[random.IntN(len(entries))])
		letters[random.IntN(len(letters))] = letter(0)
		queries[i] = string(letters)
	}
	return queries
}

// randomPhrases returns n phrases of 20 to 100 letters.
func randomPhrases(random *rand.Rand, words []string, n int) []string {
	phrases := make([]string, n)
	for i := range phrases {
		for length := 20 + random.IntN(70); len(phrases[i]) < length; {
			phrases[i] += " " + words[random.IntN(len(words))]
		}
		phrases[i] = phrases[i][1:min(len(phrases[i]), 101)]
	}
	return phrases
}

// otherModes sets other kinds of search beside the scan of the same list.
func otherModes(b *harness.B) {
	words, queries := small.words(b), queriesAt(b, 3)
	random := rand.New(rand.NewPCG(3, 4))
	phrases := randomPhrases(random, words, len(words))
	typed := slips(random, phrases, 5000, func(rune) rune { return 'a' + random.Int32N(26) })
	for _, mode := range []struct {
		name          string
		list, queries []string
		args          string
	}{
		{"words, OSA, d=1", words, queries, "-d 1 --metric osa"},
		{"words, OSA, d=2", words, queries, "-d 2 --metric osa"},
		{"words, nearest 5", words, queries, "-n 5"},
		{"20 to 100 letters, d=1", phrases, typed, "-d 1"},
		{"20 to 100 letters, d=3", phrases, typed, "-d 3"},
		{"20 to 100 letters, d=8", phrases, typed[:2000], "-d 8"},
		{"20 to 100 letters, nearest 5", phrases, typed[:150], "-n 5"},
		{"words, ratio at least 0.85", words, queries[:3000], "--score ratio --min-score 0.85"},
	} {
		args := strings.Fields(mode.args)
		ours := newJob(b, mode.list, mode.queries, append(args, "--index=sieve")...)
		scan := newJob(b, mode.list, mode.queries, append(args, "--index=scan")...)
		inTurns(b, 2, ours, scan)
		b.Compare(harness.Comparison{
			What: "64,000 entries: " + mode.name, Peer: "the lane scan", Itself: true, Ours: ours.perQuery(), Theirs: scan.perQuery(),
			Answers: harness.Agree(b.SameFiles(ours.output, scan.output)),
		})
	}
}

// tiers sets each narrower tier beside the widest that the processor has.
func tiers(b *harness.B) {
	words, supported := small.words(b), kernels.Supported()
	for edits := 2; edits <= 3; edits++ {
		var jobs []job
		for _, tier := range supported {
			j := newJob(b, words, queriesAt(b, 3), "-d", strconv.Itoa(edits))
			j.cmd.Env = []string{"FUZZY_CPU=" + tier.String()}
			jobs = append(jobs, j)
		}
		inTurns(b, 2, jobs...)
		widest := len(jobs) - 1
		for i, j := range jobs[:widest] {
			c := harness.Comparison{
				What: fmt.Sprintf("%s, d=%d, %v", small.name, edits, supported[i]), Peer: supported[widest].String(), Itself: true,
				Ours: j.perQuery(), Theirs: jobs[widest].perQuery(), Answers: harness.Agree(b.SameFiles(j.output, jobs[widest].output)),
			}
			if supported[i] == kernels.AVX2 {
				c.Target = 0.4
			}
			b.Compare(c)
		}
	}
	if !slices.Contains(supported, kernels.AVX512) {
		b.Skip("this processor has no AVX-512, so that tier is not timed")
	}
}
