package spell_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/spell"
)

func found(c *spell.Checker, name, text string) string {
	var words []string
	for _, f := range c.Check(name, text) {
		words = append(words, f.Word)
	}
	return strings.Join(words, " ")
}

func TestCheckReports(t *testing.T) {
	c := builtIn().NewChecker(spell.CheckOptions{})
	for _, test := range []struct{ name, text, want string }{
		{"a.txt", "We recieve teh mail, and didnt read it.", "recieve teh didnt"},
		{"a.txt", "recieve\nseperate\nbecuase\nwierd\nuntill\n", "recieve seperate becuase wierd untill"},
		{"a.txt", "Ask Kowalczyk to rerun kubectl on the unexported hostname in a cafe, in english.", ""},
		{"a.txt", "See https://a.org/recieve, www.recieve.net, recieve@a.org, /var/recieve/log and \\recieve.", ""},
		{"a.txt", "ab12-3456 123e4567-e89b-12d3-a456-426614174000 9fceb02adress1 aGVsbG8xrecieveQm9iM2Zvbw== " + strings.Repeat("recieve", 1500), ""},
		{"a.txt", "We recieve it. fuzzy:ignore\nWe seperate it.", "seperate"},
		{"a.txt", "“recieve”—seperate…中文becuase中文 caf\xe9recieve", "recieve seperate becuase"},
		{"a.txt", "Este texto contiene informacion importante para el desarrollo del sistema.\n\nWe recieve it.", "recieve"},
		{"a.txt", "Dieser Text ist deutsch und enthält keine Adresse, aber Informationen.\n\nЦе український текст.", ""},
		{"a.md", "A `recieve` and ``a ` recieve``, [seperate](recieve.md)\n\n```\nrecieve\n```\n\n    recieve\n\n- item\n\n    becuase\n", "seperate becuase"},
		{"a.md", "> ~~~\n> recieve\n> ~~~\n\n[a]: recieve\n<img alt=\"recieve\"> <code>recieve</code> wierd", "wierd"},
		{"a.rst", "A :func:`recieve`, becuase::\n\n   recieve\n\n.. code-block:: c\n\n   recieve\n\n.. note::\n\n   We seperate it.\n", "becuase seperate"},
		{"a.html", "<p class=\"recieve\">We seperate it.</p><script>recieve</script>", "seperate"},
		{"a.go", "func recieveData(max_lenght int) { HTTPAdress(); t.Errorf(); writev(); mmap() }", "recieve lenght Adress"},
		{"a.go", strings.Repeat("lenght++;", 9), strings.TrimSpace(strings.Repeat("lenght ", 9))},
	} {
		if got := found(c, test.name, test.text); got != test.want {
			t.Errorf("%.80q: found %q, want %q", test.text, got, test.want)
		}
	}
	all := builtIn().NewChecker(spell.CheckOptions{All: true})
	if got := found(all, "a.txt", "Ask Kowalczyk about xqzvk and english at https://xqzvk.org, or recieve it."); got != "Kowalczyk xqzvk english recieve" {
		t.Errorf("all unknown words: %q", got)
	}
}

func TestCheckPlaces(t *testing.T) {
	text := "é recieve\r\n\r\nnaïve 😀 seperate\rok\nwierd becuase"
	var got string
	for _, f := range builtIn().NewChecker(spell.CheckOptions{}).Check("a.txt", text) {
		got += fmt.Sprintf("%d:%d:%s>%s ", f.Line, f.Column, text[f.Offset:][:len(f.Word)], f.Suggestions[0])
	}
	if want := "1:3:recieve>receive 3:9:seperate>separate 5:1:wierd>weird 5:7:becuase>because "; got != want {
		t.Errorf("got %q", got)
	}
}

// In each text, GOOD is a misspelling that must be mended and KEEP one that must not.
func TestFixChangesOnlyProse(t *testing.T) {
	c := builtIn().NewChecker(spell.CheckOptions{})
	for _, test := range [][2]string{
		{"a.txt", "Our GOOD, open 24/7.\r\nA \"KEEP\" or --KEEP or KEEP() or a.KEEP\xff\r\n"},
		{"a.txt", "All of the matchers give the matches in the GOOD.\n"},
		{"README", "It is in the GOOD of the town.\n"},
		{"a.md", "---\ntitle: the KEEP here\n---\nThe GOOD and `the KEEP`.\n```\n# the KEEP\n```\n"},
		{"a.go", "// the GOOD\nvar a = \"// the KEEP\" + `\n// the KEEP\n` + '\"' /* the GOOD */\n//go:embed KEEP\n"},
		{"a.go", "func Example() {\n\t// Output:\n\t// the KEEP\n}\n// the GOOD\n"},
		{"a.go", "/*\nint the KEEP here\n*/\nimport \"C\"\n// the GOOD\n"},
		{"a.go", "// KEEP frobs.\nfunc KEEP() {}\n"},
		{"a.py", "'''\n# the KEEP\n'''\nx = 'a # the KEEP' # the GOOD\n"},
		{"a.sh", "cat <<'EOF'\n# the KEEP\nEOF\necho 'a\n# the KEEP' a#KEEP \"$(echo \" # the KEEP\")\" # the GOOD\n"},
		{"a.js", "a = /[/*'] the KEEP/; b = `${`\n// the KEEP\n`}`; // the GOOD\n"},
		{"a.jsx", "<p>and // the KEEP here</p>\n// the GOOD\n"},
		{"a.rs", "fn f<'a>() { r#\"\" // the KEEP\n\"#; } // the GOOD\n"},
		{"a.cpp", "R\"x(\n// the KEEP\n)x\"; // the GOOD\n"},
		{"a.rb", "a = %q{\n# the KEEP\n}\n# the GOOD\n__END__\n# the KEEP\n"},
		{"a.yml", "a: it's the KEEP # the GOOD\nb: |\n  # the KEEP\nc: \"x # the KEEP\"\n"},
		{"a.sql", "select 'it''s\n-- the KEEP' -- the GOOD\n"},
		{"a.lua", "a = [==[\n-- the KEEP\n]==] -- the GOOD\n"},
		{"a.ini", "a = b ; the KEEP\n; the GOOD\n"},
		{"a.xml", "<a>the KEEP here</a><!-- the GOOD -->"},
		{"a.html", "<p title=\"the KEEP\">the GOOD</p><pre>the KEEP</pre>"},
		{"a.json", `{"a": "the KEEP // here"}`},
		{"a.csv", "a,the KEEP here\n"},
		{"a.unknown", "# the KEEP here\n"},
		{"requirements.txt", "KEEP\n"},
		{"run", "#!/bin/sh\necho the KEEP # the GOOD\n"},
		{"a.sh", "echo it's\n# the KEEP\n"},
	} {
		text := strings.NewReplacer("GOOD", "ofices", "KEEP", "seperate").Replace(test[1])
		want := strings.NewReplacer("GOOD", "offices", "KEEP", "seperate").Replace(test[1])
		if got, mended, _ := c.Fix(test[0], text); got != want || mended != strings.Count(test[1], "GOOD") {
			t.Errorf("%s: %d mended in\n%s", test[0], mended, got)
		}
	}
}

func TestFixKeepsCaseAndLeavesDoubt(t *testing.T) {
	got, _, rest := builtIn().NewChecker(spell.CheckOptions{}).Fix("a.txt", "Teh dog doens’t RECIEVE it. Ask Mr. Smiht Jones, who jumsp.")
	if want := "The dog doesn’t RECEIVE it. Ask Mr. Smiht Jones, who jumsp."; got != want || len(rest) == 0 {
		t.Errorf("got %q, with %v left", got, rest)
	}
}

func TestFixLeavesTermsAndVerbatimFiles(t *testing.T) {
	c := builtIn().NewChecker(spell.CheckOptions{})
	const slip = "// We recieve it.\n"
	for _, test := range [][2]string{
		{"a.go", "// Write the object to tmp, iff these funcs are used. Without a priori knowledge\n// the significand is duplicative work for the inlinee.\nvar a int"},
		{"a.txt", "The département of Phænomena is in no partic'lar hurry."},
		{"a.go", "// Code generated by a tool. DO NOT EDIT.\n\n" + slip + "var a int"},
		{"a.js", strings.Repeat("a=b;", 500) + slip},
		{"LICENSE.txt", "We recieve it."},
	} {
		if got, count, _ := c.Fix(test[0], test[1]); count > 0 {
			t.Errorf("%s became %.200q", test[0], got)
		}
	}
}

func TestFixLeavesTheProjectsNames(t *testing.T) {
	const text = "We recieve it as a varint in the testenv package, and as a paletted image."
	var names spell.Names
	names.Add("testenv/a.go", "func recieve(p Paletted) { putVarint(p) }")
	got, _, rest := builtIn().NewChecker(spell.CheckOptions{Names: &names}).Fix("a.txt", text)
	if got != strings.Replace(text, "recieve", "receive", 1) {
		t.Errorf("got %q, with %v left", got, rest)
	}
}

func TestContextChoosesTheFix(t *testing.T) {
	const text = "It is used fo the first time, and is one fo the most useful.\n\nWe want ot be sure that it is nto possible."
	var got []string
	for _, f := range builtIn().NewChecker(spell.CheckOptions{}).Check("a.txt", text) {
		got = append(got, f.Suggestions[0])
	}
	if want := "for of to not"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFixInAnotherLanguage(t *testing.T) {
	c := spellerOf(t, "wir\nmüssen\nMusen\nüber\ndie\nStraße").NewChecker(spell.CheckOptions{})
	got, _, rest := c.Fix("a.txt", "Wir müsen uber die Strasse.")
	if got != "Wir müsen über die Straße." || len(rest) != 1 || rest[0].Suggestions[0] != "müssen" {
		t.Errorf("got %q, with %v left", got, rest)
	}
}

func TestFixByAListLeavesElisionsInflectionsAndEnglish(t *testing.T) {
	c := spellerOf(t, "il\na\nune\ndune\nsil\nnous\nvoyons\nla\nfenêtre\ncréâtes\nthé\nordinateur\nprogramme").NewChecker(spell.CheckOptions{})
	const kept = "S'il n'a d'une dune, nous voyons ordinateurs creates.\n\nIt is the one that the other creates.\n\n"
	got, _, rest := c.Fix("a.txt", kept+"Nous voyons la fenetre, la porgramme.")
	if got != kept+"Nous voyons la fenêtre, la programme." || slices.ContainsFunc(rest, func(f spell.Finding) bool { return f.Line > 1 || strings.Contains(f.Word, "'") }) {
		t.Errorf("got %q, with %v left", got, rest)
	}
}

func TestFindingsDependOnTheTextAlone(t *testing.T) {
	pieces := strings.Fields("recieve teh the of lenghtOf_ Adress é \xff ' ’ \" ` ``` // /* */ # <!-- < > </ <<E E \\ $ { } ( ) [ ] ]( | :: .. -- q % r R @ = 0")
	pieces = append(pieces, " ", " ", " ", " ", "\n", "\n", "\r", "\r\n", "    ")
	formats := strings.Fields("txt md rst html xml pod tex go c rs js php py sh rb yml sql lua cmake ini hs")
	random, used := rand.New(rand.NewPCG(3, 4)), builtIn().NewChecker(spell.CheckOptions{})
	for i := range 3000 {
		var text string
		for range random.IntN(40) {
			text += pieces[random.IntN(len(pieces))]
		}
		name := "a." + formats[i%len(formats)]
		got := used.Check(name, text)
		for _, f := range got {
			if !strings.HasPrefix(text[f.Offset:], f.Word) {
				t.Fatalf("%s %q: %+v is misplaced", name, text, f)
			}
		}
		if i%10 != 0 {
			continue
		}
		if want := builtIn().NewChecker(spell.CheckOptions{}).Check(name, text); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s %q: got %+v, but from a new checker %+v", name, text, got, want)
		}
	}
}

func FuzzFix(f *testing.F) {
	f.Add("a.md", "We recieve `it` <b>teh</b>\n```\nx")
	f.Add("a.rb", "a = <<E # recieve\nE\n%q{")
	c := builtIn().NewChecker(spell.CheckOptions{})
	f.Fuzz(func(t *testing.T, name, text string) {
		if fixed, mended, _ := c.Fix(name, text); (fixed == text) != (mended == 0) || strings.Count(fixed, "\n") != strings.Count(text, "\n") {
			t.Errorf("%d mended, giving %q", mended, fixed)
		}
	})
}
