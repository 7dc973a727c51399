package syntax

// A language is how a programming or data language writes comments and strings.
type language struct {
	lineComments []string
	blockComment [2]string
	quotes       string // open strings that end on their line
	longQuotes   string // open strings that may span lines
	rawQuotes    string // those of the above in which a backslash is plain
	habits       habit
}

type habit uint16

const (
	tripleQuotes   habit = 1 << iota // """ and '''
	hereDocuments                    // <<END
	patterns                         // /regular expression/
	characters                       // ' opens one character, or else is no quote
	rawStrings                       // r#"..."#, R"x(...)x", @"..."
	quoteWords                       // qq{...}, %w(...)
	longBrackets                     // [[...]], [=[...]=]
	dollarQuotes                     // $body$...$body$
	blockValues                      // key: |
	spacedComments                   // a comment starts only after white space
	wholeLines                       // a comment takes a whole line
	embedsText                       // text may stand unquoted in the code, as in JSX
)

func languageOf(format string) (l language, ok bool) {
	slashes, hash, stars := []string{"//"}, []string{"#"}, [2]string{"/*", "*/"}
	switch format {
	case "go":
		return language{slashes, stars, `"`, "`", "`", characters}, true
	case "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "ipp", "cu", "mm", "s", "proto", "glsl", "zig", "sol", "mod":
		return language{slashes, stars, `"`, "", "", characters | rawStrings}, true
	case "java", "kt", "kts", "scala", "swift", "cs":
		return language{slashes, stars, `"`, "", "", characters | rawStrings | tripleQuotes}, true
	case "rs":
		return language{slashes, stars, "", `"`, "", characters | rawStrings}, true
	case "dart", "groovy", "gradle", "jenkinsfile":
		return language{slashes, stars, `"'`, "", "", tripleQuotes}, true
	case "js", "mjs", "cjs", "ts", "mts", "cts", "jsonc", "json5":
		return language{slashes, stars, `"'`, "`", "", patterns}, true
	case "jsx", "tsx":
		return language{slashes, stars, `"'`, "`", "", patterns | embedsText}, true
	case "json", "jsonl", "ipynb":
		return language{quotes: `"`}, true
	case "css":
		return language{nil, stars, `"'`, "", "", 0}, true
	case "scss", "less":
		return language{slashes, stars, `"'`, "", "", spacedComments}, true
	case "php":
		return language{[]string{"//", "#"}, stars, "", `"'`, "", hereDocuments | spacedComments | embedsText}, true
	case "tf", "hcl":
		return language{[]string{"//", "#"}, stars, `"`, "", "", hereDocuments}, true
	case "py", "pyi", "pyx", "bzl", "bazel", "toml", "graphql":
		return language{lineComments: hash, quotes: `"'`, habits: tripleQuotes}, true
	case "jl", "ex", "exs", "nim":
		return language{lineComments: hash, longQuotes: `"`, habits: tripleQuotes | characters}, true
	case "r":
		return language{lineComments: hash, longQuotes: `"'`}, true
	case "sh", "bash", "zsh", "ksh", "fish":
		return language{lineComments: hash, longQuotes: `"'`, rawQuotes: "'", habits: hereDocuments | spacedComments}, true
	case "rb", "rake", "gemfile", "rakefile", "pl", "pm":
		return language{lineComments: hash, longQuotes: `"'`, habits: hereDocuments | patterns | quoteWords | spacedComments}, true
	case "cmake":
		return language{lineComments: hash, longQuotes: `"`, habits: longBrackets}, true
	case "yaml", "yml":
		return language{lineComments: hash, longQuotes: `"'`, rawQuotes: "'", habits: blockValues | spacedComments}, true
	case "mk", "makefile", "dockerfile", "conf", "env", "properties", "gitignore", "gitattributes":
		return language{lineComments: hash, quotes: `"'`, habits: wholeLines | hereDocuments}, true
	case "ini", "cfg", "editorconfig":
		return language{lineComments: []string{"#", ";"}, quotes: `"`, habits: wholeLines}, true
	case "sql":
		return language{[]string{"--"}, stars, `"`, "'", "", dollarQuotes}, true
	case "lua":
		return language{[]string{"--"}, [2]string{"--[[", "]]"}, `"'`, "", "", longBrackets}, true
	case "hs", "elm":
		return language{[]string{"-- "}, [2]string{"{-", "-}"}, "", `"`, "", characters}, true
	case "el", "lisp", "clj", "scm":
		return language{lineComments: []string{";"}, longQuotes: `"`}, true
	}
	return l, false
}
