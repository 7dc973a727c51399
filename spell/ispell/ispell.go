// Package ispell speaks the pipe protocol of "ispell -a", by which editors use
// a spelling checker.
//
// Each line of text is answered by a line for each of its words, and then a
// blank one: "*" if the word is correct, "& WORD COUNT OFFSET: A, B" if there
// are suggestions, and "# WORD OFFSET" if there are none. A line that starts
// with one of the following is a command, and gets no answer.
//
//	*WORD  add it to the personal words    #  save the personal words
//	&WORD  the same, in small letters      !  stop answering "*"
//	@WORD  accept it in this dialogue       %  answer "*" again
//	+ - ~  modes of markup, ignored        ^  the rest is text, and is answered
package ispell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/spell"
)

// Banner is the line by which an editor recognises the protocol.
const Banner = "@(#) International Ispell Version 3.1.20 (but really fuzzy)"

// Options configure a dialogue. The zero value is the right default.
type Options struct {
	// Save is given the personal words added since it was last called, when the
	// editor asks to save them. If it is nil, they last only for the dialogue.
	Save func(words []string) error
	// Encoding is that of both directions. If it is nil, a line is read as UTF-8
	// where it can be and else as Latin-1, and answers follow the last line that
	// was not ASCII.
	Encoding encoding.Encoding
	// Latin1 makes answers Latin-1 until such a line shows otherwise.
	Latin1 bool
}

const mostSuggestions = 10

type dialogue struct {
	Options
	base, speller *spell.Speller
	accepted      []corpora.Word
	unsaved       []string
	terse         bool
	out           *bufio.Writer
}

// Serve answers the lines of r on w, each as it arrives, until r ends.
func Serve(ctx context.Context, speller *spell.Speller, r io.Reader, w io.Writer, options Options) error {
	s := &dialogue{Options: options, base: speller, speller: speller, out: bufio.NewWriter(w)}
	s.say(Banner)
	return s.eachLine(ctx, r, func(line string) error { return s.obey(ctx, line) })
}

// List writes the unknown words in r to w, one a line, as "ispell -l" does.
func List(ctx context.Context, speller *spell.Speller, r io.Reader, w io.Writer, options Options) error {
	s := &dialogue{Options: options, speller: speller, out: bufio.NewWriter(w)}
	const mostVerdicts = 1 << 17
	verdicts := map[string]bool{}
	return s.eachLine(ctx, r, func(line string) error {
		if len(verdicts) > mostVerdicts {
			clear(verdicts)
		}
		for _, word := range words(line) {
			correct, met := verdicts[word]
			if !met {
				correct = speller.IsCorrect(word)
				verdicts[strings.Clone(word)] = correct
			}
			if !correct {
				s.say(word)
			}
		}
		return nil
	})
}

func (s *dialogue) eachLine(ctx context.Context, r io.Reader, answer func(line string) error) error {
	for in := bufio.NewReader(r); ctx.Err() == nil; {
		if waiting, _ := in.Peek(in.Buffered()); !slices.Contains(waiting, '\n') {
			if err := s.out.Flush(); err != nil {
				return err
			}
		}
		line, err := in.ReadString('\n')
		if line != "" {
			if err := answer(s.decode(strings.TrimRight(line, "\r\n"))); err != nil {
				return errors.Join(err, s.out.Flush())
			}
		}
		if errors.Is(err, io.EOF) {
			return s.out.Flush()
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// charset returns nil for UTF-8.
func (s *dialogue) charset() encoding.Encoding {
	if s.Encoding == nil && s.Latin1 {
		return charmap.ISO8859_1
	}
	return s.Encoding
}

func (s *dialogue) decode(line string) string {
	if valid := utf8.ValidString(line); !valid || utf8.RuneCountInString(line) < len(line) {
		s.Latin1 = !valid
	}
	if charset := s.charset(); charset != nil {
		line, _ = charset.NewDecoder().String(line) // decoders replace what they cannot read
	}
	return line
}

func (s *dialogue) encode(text string) (encoded string, err error) {
	if charset := s.charset(); charset != nil {
		return charset.NewEncoder().String(text)
	}
	return text, nil
}

// say leaves a failed write for the next flush to report.
func (s *dialogue) say(line string) {
	if encoded, err := s.encode(line); err == nil {
		line = encoded
	}
	_, _ = s.out.WriteString(line)
	_ = s.out.WriteByte('\n')
}

func (s *dialogue) obey(ctx context.Context, line string) error {
	switch command, word := line[:min(1, len(line))], strings.TrimSpace(line[min(1, len(line)):]); {
	case command == "*":
		return s.accept(ctx, word, true)
	case command == "&":
		return s.accept(ctx, strings.ToLower(word), true)
	case command == "@":
		return s.accept(ctx, word, false)
	case command == "#":
		if added := s.unsaved; s.Save != nil && len(added) > 0 {
			s.unsaved = nil
			return s.Save(added)
		}
	case command == "!" || command == "%":
		s.terse = command == "!"
	case command == "+" || command == "-" || command == "~" || strings.HasPrefix(line, "$$"):
	default:
		s.answer(line)
	}
	return nil
}

func (s *dialogue) accept(ctx context.Context, word string, personal bool) error {
	if word == "" {
		return nil
	}
	if personal {
		s.unsaved = append(s.unsaved, word)
	}
	s.accepted = append(s.accepted, corpora.Word{Text: word})
	dictionary, err := spell.NewDictionary(ctx, s.accepted, 1)
	if err == nil {
		s.speller = s.base.With(dictionary)
	}
	return err
}

func (s *dialogue) answer(line string) {
	for offset, word := range words(line) {
		suggestions := s.speller.Suggest(word, mostSuggestions)
		// Latin-1 lacks the curly apostrophe, so Emacs sends "doesn t".
		cut := s.Latin1 && strings.HasSuffix(word, "n") && strings.Contains(line, word+" t") && s.speller.IsCorrect(word+"'t")
		if cut || slices.Equal(suggestions, []string{word}) {
			if !s.terse {
				s.say("*")
			}
			continue
		}
		suggestions = slices.DeleteFunc(suggestions, func(text string) bool {
			_, err := s.encode(text)
			return err != nil
		})
		if len(suggestions) == 0 {
			s.say(fmt.Sprintf("# %s %d", word, offset))
		} else {
			s.say(fmt.Sprintf("& %s %d %d: %s", word, len(suggestions), offset, strings.Join(suggestions, ", ")))
		}
	}
	s.say("")
}

// words yields the words of a line with their offsets in characters. A URL or
// an address is one word, which is correct; a TeX command is none.
func words(line string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		mayHoldAddress := strings.Contains(line, "://") || strings.Contains(line, "@")
		counted, offset := 0, 0
		for i, fieldEnd := 0, 0; i < len(line); {
			start := i
			if i = wordEnd(line, i); i == start {
				_, size := utf8.DecodeRuneInString(line[i:])
				i += size
				continue
			}
			if mayHoldAddress && start >= fieldEnd {
				fieldEnd = len(line)
				if at := strings.IndexFunc(line[start:], unicode.IsSpace); at >= 0 {
					fieldEnd = start + at
				}
				if field := line[start:fieldEnd]; strings.Contains(field, "://") || strings.Contains(field, "@") && strings.Contains(field, ".") {
					i = fieldEnd
				}
			}
			counted, offset = start, offset+utf8.RuneCountInString(line[counted:start])
			if (start == 0 || line[start-1] != '\\') && !yield(offset, line[start:i]) {
				return
			}
		}
	}
}

// wordEnd returns the end of the letters and digits from start on, and of the
// apostrophes between them.
func wordEnd(line string, start int) int {
	end := start
	for i := start; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		switch {
		case uint32(r|0x20)-'a' < 26, uint32(r)-'0' < 10, r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)):
			end = i + size
		case r != '\'' && r != '’', i != end, i == start:
			return end
		}
		i += size
	}
	return end
}
