package spelling

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fuzzy/fuzzy/bench/harness"
	"github.com/fuzzy/fuzzy/spell"
)

func pythonDocs(b *harness.B) string { return b.PackageFile("python3.11-doc", "html/_sources") }

func goRoot(b *harness.B) string {
	return b.ReadLines(b.Run(harness.Command("go", "env", "GOROOT")).Output)[0]
}

// runningText gives each checker the words of a manual as they come, most of them
// correct and the unknown ones repeated.
func runningText(b *harness.B) {
	text := b.ReadFile(filepath.Join(pythonDocs(b), "library", "stdtypes.rst.txt"))
	ours, theirs := b.Fuzzy("ispell", "-l"), harness.Command("aspell", "list", "--lang=en_US", "--encoding=utf-8")
	ours.Stdin = b.WriteFile("text", bytes.Repeat(text, 5))
	theirs.Stdin = ours.Stdin
	found, theyFound := b.Best(3, ours), b.Best(3, theirs)
	b.Compare(harness.Comparison{
		What: "unknown words of a megabyte", Peer: "aspell list", Ours: harness.Time(found.Wall, 1), Theirs: harness.Time(theyFound.Wall, 1),
		Answers: harness.Answers(fmt.Sprintf("%d words; peer %d", len(b.ReadLines(found.Output)), len(b.ReadLines(theyFound.Output)))),
	})
}

func checkSpeed(b *harness.B) {
	for _, tree := range [][2]string{{"Python's documentation", pythonDocs(b)}, {"Go's source", filepath.Join(goRoot(b), "src")}} {
		ours, theirs := b.Fuzzy("check", "-j", "1", tree[1]), harness.Command("codespell", tree[1])
		ours.Status, theirs.Status = 1, 65
		found, theyFound := b.Best(3, ours), b.Run(theirs)
		b.Compare(harness.Comparison{
			What: tree[0], Peer: "codespell", Target: 10, Ours: harness.Time(found.Wall, 1), Theirs: harness.Time(theyFound.Wall, 1),
			Answers: harness.Answers(fmt.Sprintf("%d findings; peer %d", len(b.ReadLines(found.Output)), len(b.ReadLines(theyFound.Output)))),
		})
	}
}

type document struct{ name, text string }

// A corpus is proofread documents, and the mode in which aspell reads them.
type corpus struct {
	name, mode string
	documents  []document
}

func proofread(b *harness.B) []corpus {
	read := func(folder, suffix string) (documents []document) {
		b.Check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(path, suffix) {
				documents = append(documents, document{path, string(b.ReadFile(path))})
			}
			return err
		}))
		return documents
	}
	return []corpus{
		{"Python's manuals", "url", read(pythonDocs(b), ".rst.txt")},
		{"Go's manuals", "html", read(filepath.Join(goRoot(b), "doc"), ".html")},
		{"Go's doc.go files", "ccpp", read(filepath.Join(goRoot(b), "src"), string(filepath.Separator)+"doc.go")},
	}
}

// falseAlarms counts every finding as an alarm, and every change as wrong
// unless codespell's list has the same one.
func falseAlarms(b *harness.B) {
	known := codespell(b)
	checker := retrained(b, known).NewChecker(spell.CheckOptions{})
	word := regexp.MustCompile(`\pL+`)
	allWords := 0
	var wrong []string
	for _, c := range proofread(b) {
		var whole strings.Builder
		alarms := 0
		for _, d := range c.documents {
			whole.WriteString(d.text + "\n")
			for _, f := range checker.Check(d.name, d.text) {
				if alarms++; f.Sure && !slices.Contains(known[strings.ToLower(f.Word)], strings.ToLower(f.Suggestions[0])) {
					wrong = append(wrong, f.Word+" → "+f.Suggestions[0])
				}
			}
		}
		peer := harness.Command("aspell", "list", "--lang=en_US", "--encoding=utf-8", "--mode="+c.mode)
		peer.Stdin = b.WriteFile("text", []byte(whole.String()))
		words := len(word.FindAllStringIndex(whole.String(), -1))
		allWords += words
		b.Compare(harness.Comparison{
			What: c.name, Peer: "aspell list", Target: 10, Note: fmt.Sprintf("%d words", words),
			Ours: harness.Count(float64(alarms), "alarms"), Theirs: harness.Count(float64(len(b.ReadLines(b.Run(peer).Output))), "alarms"),
		})
	}
	b.Logf("changes counted as wrong: %s", strings.Join(wrong, ", "))
	b.AtMost("wrong changes in 50,000 words", harness.Count(50_000*float64(len(wrong))/float64(allWords), "changes"), 1,
		fmt.Sprintf("%d changes that codespell's list lacks", len(wrong)))
}

// planted misspells, in plain sentences, one in fifty of the words that the list
// has misspellings for.
func planted(b *harness.B, l list) {
	checker := retrained(b, l).NewChecker(spell.CheckOptions{})
	plant(b, checker, l, "")
	// A misspelling with several corrections is one that the list's own makers
	// would not mend unasked.
	l = maps.Clone(l)
	maps.DeleteFunc(l, func(_ string, corrections []string) bool { return len(corrections) > 1 })
	plant(b, checker, l, ", of those with one listed correction")
}

func plant(b *harness.B, checker *spell.Checker, l list, which string) {
	slips := map[string][]string{}
	for _, typed := range l.misspellings() {
		for _, word := range l[typed] {
			slips[word] = append(slips[word], typed)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	sentence := regexp.MustCompile(`^ {0,6}(// )?[A-Za-z][A-Za-z ,.;()'-]{40,}\n$`)
	var total, reported, changed, mended int
	for _, c := range proofread(b) {
		for _, d := range c.documents {
			var text strings.Builder
			meant := map[int]string{}
			for line := range strings.Lines(d.text) {
				if !sentence.MatchString(line) {
					text.WriteString(line)
					continue
				}
				for field := range strings.SplitAfterSeq(line, " ") {
					word := strings.TrimRight(field, " ,.;\n")
					if choices := slips[word]; choices != nil && random.IntN(50) == 0 {
						meant[text.Len()] = word
						field = choices[random.IntN(len(choices))] + field[len(word):]
					}
					text.WriteString(field)
				}
			}
			total += len(meant)
			for _, f := range checker.Check(d.name, text.String()) {
				if word, ok := meant[f.Offset]; ok {
					if reported++; f.Sure {
						if changed++; f.Suggestions[0] == word {
							mended++
						}
					}
				}
			}
		}
	}
	b.AtLeast("reported"+which, percent(reported, total), 85, fmt.Sprintf("of %d", total))
	b.AtLeast("mended"+which, percent(mended, total), 60, "")
	b.AtLeast("mends that are right"+which, percent(mended, changed), 98, "")
}
