package distributed

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fuzzy/fuzzy/corpora"
	"github.com/fuzzy/fuzzy/dedup"
	"github.com/fuzzy/fuzzy/metrics"
)

// An engine stands in for Spark.
type engine struct {
	t      testing.TB
	job    Job
	random *rand.Rand
	splits [][]message
	ids    []string
}

// newEngine spreads texts over files of so many rows, of which the first few may
// be a reference. Every third file is not split, as if it were compressed.
func newEngine(t testing.TB, job Job, texts []string, fileRows, referenceFiles int) *engine {
	e := &engine{t: t, job: job, random: rand.New(rand.NewPCG(1, 1))}
	e.job.Protocol = Protocol
	for rows := range slices.Chunk(texts, fileRows) {
		number := len(e.job.Files)
		file := File{Name: fmt.Sprint(number, ".jsonl"), FirstSplit: uint64(len(e.splits)), Reference: number < referenceFiles}
		var lines []message
		for i, text := range rows {
			line, _ := json.Marshal(map[string]string{"text": text})
			split := file.FirstSplit
			if number%3 != 2 {
				split += uint64(file.Bytes / job.PartBytes)
			}
			key := int64(split<<offsetBits) + 2*int64(i)
			if lines = append(lines, message{key: key, body: line}); i%7 == 0 {
				lines = append(lines, message{key: key + 1, body: []byte(" ")})
			}
			file.Bytes += int64(len(line))
			e.ids = append(e.ids, fmt.Sprint(file.Name, ":", i+1))
		}
		e.splits = append(e.splits, make([][]message, file.Bytes/job.PartBytes+1)...)
		for _, line := range lines {
			split := &e.splits[place(line.key).split()]
			*split = append(*split, line)
		}
		e.job.Files, e.job.Splits = append(e.job.Files, file), uint64(len(e.splits))
	}
	return e
}

func (e *engine) stream(given []message) []byte {
	job, _ := json.Marshal(e.job)
	in := bytes.NewBuffer(append(job, '\n'))
	w := batchWriter{w: bufio.NewWriter(in)}
	for _, m := range given {
		w.post(m.part, m.key, m.body)
	}
	_ = w.close()
	return in.Bytes()
}

func (e *engine) task(step string, given []message) (sent []message) {
	var out bytes.Buffer
	if err := Run(context.Background(), step, bytes.NewReader(e.stream(given)), &out); err != nil {
		e.t.Fatal(step, err)
	}
	for m, err := range messages(&out) {
		if err != nil {
			e.t.Fatal(step, err)
		}
		sent = append(sent, m)
	}
	return sent
}

func byKey(a, b message) int { return cmp.Compare(a.key, b.key) }

// shuffle leaves equal keys in any order.
func (e *engine) shuffle(sent []message) [][]message {
	e.random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })
	slices.SortFunc(sent, byKey)
	parts := make([][]message, e.job.Parts)
	for _, m := range sent {
		parts[m.part] = append(parts[m.part], m)
	}
	return parts
}

// run returns the rows that are printed. It shows watch what each task is given.
func (e *engine) run(watch func(step string, given []message)) (printed string) {
	var tasks [][]message
	for pair := range slices.Chunk(e.splits, 2) { // a task may get several splits, in any order
		tasks = append(tasks, slices.Concat(pair[len(pair)-1], slices.Concat(pair[:len(pair)-1]...)))
	}
	for _, step := range Steps() {
		var sent []message
		for _, given := range tasks {
			watch(step, given)
			out := e.task(step, given)
			if step == "print" && !e.job.Pairs {
				slices.SortFunc(out, byKey)
			}
			sent = append(sent, out...)
		}
		if step != "print" {
			tasks = e.shuffle(sent)
			continue
		}
		var rows strings.Builder
		for _, m := range sent {
			rows.WriteString(string(m.body) + "\n")
		}
		printed = rows.String()
	}
	return printed
}

// bruteForce returns the rows due, given how many documents are the reference.
func (e *engine) bruteForce(texts []string, reference int) string {
	sets, dropped := make([][]uint64, len(texts)), make([]bool, len(texts))
	for i, text := range texts {
		sets[i] = dedup.Shingles(text, e.job.Shingle)
	}
	var rows strings.Builder
	for a := range sets {
		best, bestScore := -1, 0.0
		for b := range sets {
			if reference > 0 && (min(a, b) >= reference || max(a, b) < reference) || a == b || e.job.Pairs != (a < b) || dropped[b] {
				continue
			}
			switch score := metrics.Jaccard.Similarity(sets[a], sets[b]); {
			case score < e.job.Threshold:
			case e.job.Pairs:
				fmt.Fprintf(&rows, "%s\t%s\t%.6f\n", e.ids[a], e.ids[b], score)
			case score > bestScore:
				best, bestScore = b, score
			}
		}
		if dropped[a] = best >= 0; dropped[a] {
			fmt.Fprintf(&rows, "%s\t%s\t%.6f\n", e.ids[a], e.ids[best], bestScore)
		}
	}
	return rows.String()
}

// tangledTexts are chains of edits, copies, extensions and splices of each other.
func tangledTexts(r *rand.Rand, n, longest, vocabulary int) []string {
	some := func(most int) (words []string) {
		for range r.IntN(most + 1) {
			words = append(words, fmt.Sprint("w", r.IntN(vocabulary)))
		}
		return words
	}
	texts := []string{strings.Join(some(longest), " ")}
	for len(texts) < n {
		words := strings.Fields(texts[len(texts)-1-r.IntN(1+r.IntN(len(texts)))])
		at := r.IntN(len(words) + 1)
		switch r.IntN(10) {
		case 0:
			words = some(longest)
		case 1, 2:
		case 3:
			other := strings.Fields(texts[r.IntN(len(texts))])
			words = append(words[:at], other[len(other)/2:]...)
		default:
			words = slices.Replace(words, at, min(at+r.IntN(2+len(words)/6), len(words)), some(1+len(words)/6)...)
		}
		texts = append(texts, strings.Join(words, " "))
	}
	return texts
}

func TestStepsPrintWhatBruteForceDoes(t *testing.T) {
	rounds, printed := uint64(240), 0
	if testing.Short() {
		rounds = 24
	}
	for seed := range rounds {
		r := rand.New(rand.NewPCG(seed, 0))
		longest := []int{6, 40, 40, 700}[r.IntN(4)]
		texts := tangledTexts(r, 20+r.IntN(130), longest, []int{30, 1 << 30}[r.IntN(2)])
		job := Job{
			Threshold: []float64{0.3, 0.5, 2.0 / 3, 0.8, 0.8, 0.9, 1}[r.IntN(7)], Shingle: 1 + r.IntN(3), Pairs: r.IntN(5) == 0,
			Parts: 1 + r.IntN(7), PartBytes: int64(longest * (10 + r.IntN(200))), Crowd: 1 << r.IntN(8),
		}
		fileRows, referenceFiles := 1+r.IntN(len(texts)/2), max(r.IntN(10)-7, 0)
		e := newEngine(t, job, texts, fileRows, referenceFiles)
		got, want := e.run(func(string, []message) {}), e.bruteForce(texts, fileRows*referenceFiles)
		if printed += len(want); got != want {
			t.Fatalf("seed %d, %+v: got\n%s\nwant\n%s", seed, job, got, want)
		}
	}
	if printed == 0 {
		t.Error("no round had a duplicate")
	}
}

func TestNoTaskIsSwamped(t *testing.T) {
	const documents, parts = 4000, 16
	g := corpora.NewNearDuplicates(1)
	original, template := g.Document(200), g.Document(176)
	for name, c := range map[string]struct {
		text       func() string
		duplicates int
	}{
		"exact copies": {func() string { return original }, documents - 1},
		"boilerplate":  {func() string { return template + " " + g.Document(26) }, 0},
		"near-copies":  {func() string { return g.Reword(original, 1) }, documents - 1},
	} {
		texts := []string{c.text()}
		for len(texts) < documents {
			texts = append(texts, c.text())
		}
		e := newEngine(t, Job{Parts: parts, PartBytes: int64(documents * len(original) / parts), Crowd: documents / parts}, texts, documents, 0)
		mostHeld, mostShingles, links := 0, 0, 0
		printed := e.run(func(step string, given []message) {
			held, shingles := 0, 0
			for _, m := range given {
				entries := cursor{rest: m.body[1:]}
				switch k := kind(m.body[0]); {
				case step == "count" && k == pieceShingles:
					shingles += len(m.body)
				case step == "join" && k == candidates && m.key == heldKey:
					for ; entries.more(); held++ {
						entries.candidate()
					}
				case step == "settle" && (k == doubtfulLinks || k == sureLinks):
					for ; entries.more(); links++ {
						entries.link()
					}
				}
			}
			mostHeld, mostShingles = max(mostHeld, held), max(mostShingles, shingles)
		})
		if got := strings.Count(printed, "\n"); got != c.duplicates {
			t.Errorf("%s: %d duplicates, want %d", name, got, c.duplicates)
		}
		if mostHeld > documents/3 || mostShingles > int(e.job.PartBytes) || links > 3*documents {
			t.Errorf("%s: a task holds %d documents, another %d bytes of shingles, and there are %d links", name, mostHeld, mostShingles, links)
		}
	}
}

func TestTokensAreFoundAcrossPages(t *testing.T) {
	var table tokenTable
	want := []token{tokensAPage - 1, tokensAPage, 3*tokensAPage + 5}
	for _, number := range append([]token{1, 3*tokensAPage + 6}, want...) {
		table.set(int(number), number)
	}
	got := slices.Concat(slices.Collect(table.between(2, 3*tokensAPage+6))...)
	if got = slices.DeleteFunc(got, func(t token) bool { return t == 0 }); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultsNameTheirPlace(t *testing.T) {
	e := newEngine(t, Job{Parts: 1, PartBytes: 1000}, []string{strings.Repeat("word ", 500)}, 1, 0)
	good := []byte(`{"text": "fine"}`)
	for _, c := range []struct {
		split int64
		line  string
		want  string
	}{
		{0, `{"body": 1}`, `0.jsonl: line 2: no field "text"; the fields are body`},
		{0, "\xff\xfe{\x00", "0.jsonl: line 2: " + errNotUTF8.Error()},
		{2, `{"text": "cut`, "0.jsonl: line 2 after byte 2000: is not one whole JSON object"},
	} {
		stream := e.stream([]message{{key: c.split << offsetBits, body: good}, {key: c.split<<offsetBits + 1, body: []byte(c.line)}})
		if err := Run(t.Context(), "shingle", bytes.NewReader(stream), new(bytes.Buffer)); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

// sampleStreams returns what the busiest task of each step is given.
func sampleStreams(t testing.TB) map[string][]byte {
	e := newEngine(t, Job{Threshold: 0.5, Shingle: 1, Parts: 2, PartBytes: 200, Crowd: 2}, tangledTexts(rand.New(rand.NewPCG(3, 3)), 12, 12, 99), 6, 0)
	streams := map[string][]byte{}
	e.run(func(step string, given []message) {
		if stream := e.stream(given); len(stream) > len(streams[step]) {
			streams[step] = stream
		}
	})
	return streams
}

func TestAStreamCutShortIsAnError(t *testing.T) {
	for step, stream := range sampleStreams(t) {
		for length := range stream {
			if err := Run(t.Context(), step, bytes.NewReader(stream[:length]), new(bytes.Buffer)); err == nil {
				t.Fatalf("%s accepts %d bytes of %d", step, length, len(stream))
			}
		}
	}
}

func FuzzSteps(f *testing.F) {
	var job []byte
	for step, stream := range sampleStreams(f) {
		end := bytes.IndexByte(stream, '\n') + 1
		job = stream[:end:end]
		f.Add(step, stream[end:])
	}
	f.Fuzz(func(t *testing.T, step string, batches []byte) {
		var out bytes.Buffer
		if Run(t.Context(), step, bytes.NewReader(append(job, batches...)), &out) != nil {
			return
		}
		for _, err := range messages(&out) {
			if err != nil {
				t.Errorf("%s succeeds, but of its output: %v", step, err)
			}
		}
	})
}
