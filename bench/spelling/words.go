package spelling

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/metrics"
)

// aspell returns the command that answers the words, one a line.
func aspell(b *harness.B, words []string) harness.Cmd {
	command := harness.Command("aspell", "-a", "--lang=en_US")
	command.Stdin = b.WriteFile("aspell-input", []byte("^"+strings.Join(words, "\n^")+"\n"))
	return command
}

// firstAnswers returns aspell's first suggestion for each line, or "".
func firstAnswers(b *harness.B, output string) (first []string) {
	for _, line := range b.ReadLines(output)[1:] {
		if line != "" {
			_, suggestions, _ := strings.Cut(line, ": ")
			best, _, _ := strings.Cut(suggestions, ",")
			first = append(first, best)
		}
	}
	return first
}

// correct scores first suggestions, and times them.
func correct(b *harness.B, l list, accuracyTarget, speedTarget float64) {
	words, speller := l.misspellings(), retrained(b, l)
	theirs := b.Run(aspell(b, words))
	answers := firstAnswers(b, theirs.Output)
	if len(answers) != len(words) {
		b.Fatalf("aspell gave %d answers to %d words", len(answers), len(words))
	}
	right, amongFive, theirsRight := 0, 0, 0
	for i, word := range words {
		isRight := func(suggestion string) bool { return slices.Contains(l[word], strings.ToLower(suggestion)) }
		at := slices.IndexFunc(speller.Suggest(word, 5), isRight)
		if at == 0 {
			right++
		}
		if at >= 0 {
			amongFive++
		}
		if isRight(answers[i]) {
			theirsRight++
		}
	}
	b.AtLeast("first suggestion right", percent(right, len(words)), accuracyTarget,
		fmt.Sprintf("%d words; aspell %v", len(words), percent(theirsRight, len(words))))
	b.Record("right among five", percent(amongFive, len(words)), "")
	b.Compare(harness.Comparison{
		What: "first suggestion wrong", Peer: "aspell", Note: "the aim is half of its errors",
		Ours: harness.Count(float64(len(words)-right), "words"), Theirs: harness.Count(float64(len(words)-theirsRight), "words"),
	})
	command := b.Fuzzy("spell", "-j", "1")
	command.Stdin = b.WriteLines("words", words)
	b.Compare(harness.Comparison{
		What: "suggestions for a misspelling", Peer: "aspell", Target: speedTarget, Answers: "scored above",
		Ours: harness.Time(b.Best(3, command).Wall, len(words)), Theirs: harness.Time(theirs.Wall, len(words)),
	})
}

func startUp(b *harness.B) {
	const runs = 40
	ours, theirs := b.Best(runs, b.Fuzzy("spell", "recieve")), b.Best(runs, aspell(b, []string{"recieve"}))
	b.Compare(harness.Comparison{
		What: "one word, as a whole process", Peer: "aspell -a", Target: 0.5,
		Ours: harness.Time(ours.Wall, 1), Theirs: harness.Time(theirs.Wall, 1),
		Answers: harness.Agree(strings.Fields(string(b.ReadFile(ours.Output)))[1] == firstAnswers(b, theirs.Output)[0]),
	})
}

// languages gives Debian's lists, which have no counts, words that lost their
// accents and words with two letters swapped.
func languages(b *harness.B) {
	for _, name := range []string{"ngerman", "french", "ukrainian"} {
		path, saved := b.PackageFile("w"+name, "dict/"+name), b.Temp(name)
		built := b.Run(b.Fuzzy("index", "--for", "spell", path, "-o", saved))
		all := b.ReadLines(path)
		b.Record(name+": indexing", harness.Time(built.Wall, 1), fmt.Sprintf("%d words", len(all)))
		var typed, meant []string
		random := rand.New(rand.NewPCG(1, 2))
		for _, word := range harness.Sample(all, 2000) {
			slip := metrics.Fold{Accents: true}.Apply(word)
			if letters := []rune(word); slip == word && len(letters) > 3 {
				i := 1 + random.IntN(len(letters)-2)
				letters[i], letters[i+1] = letters[i+1], letters[i]
				slip = string(letters)
			}
			typed, meant = append(typed, slip), append(meant, word)
		}
		command := b.Fuzzy("spell", "--dict", saved)
		command.Stdin = b.WriteLines("typed", typed)
		answered := b.Run(command)
		right, wrongWords := 0, 0
		for i, row := range b.ReadLines(answered.Output) {
			if cells := append(strings.Split(row, "\t"), ""); cells[1] != typed[i] {
				wrongWords++
				if cells[1] == meant[i] {
					right++
				}
			}
		}
		b.Record(name+": first suggestion right", percent(right, wrongWords), fmt.Sprintf("%d lost accents and swaps, %v each", wrongWords, harness.Time(answered.Wall, len(typed))))
	}
}
