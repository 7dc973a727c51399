package rows

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func newBuffer(format Format, columns ...string) *Buffer {
	b := new(Buffer)
	b.Reset(NewLayout(format, columns...))
	return b
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		TSV:   "a\tb\tc\td\nx\\ty,\t-3\t0.0000\t+Inf\nshort\t\n",
		CSV:   "a,b,c,d\n\"x\ty,\",-3,0.0000,+Inf\nshort,,,\n",
		JSONL: `{"a":"x\ty,","b":-3,"c":0.0000,"d":null}` + "\n" + `{"a":"short","b":null}` + "\n",
	} {
		b := newBuffer(format, "a", "b", "c", "d")
		b.Field(b.Escape(nil, "x\ty,"))
		b.Int(-3)
		b.Fixed(math.Copysign(0, -1), 4)
		b.Float(math.Inf(1))
		b.End()
		b.Text("short")
		b.Null()
		b.End()
		if got := string(b.layout.Header()) + string(b.Bytes); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := []string{"\t", "\n", "\r", `\`, `"`, ",", "\x01", "\v", "é", "]", "\x0e"}
	escape := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	buffers := []*Buffer{newBuffer(TSV, "s"), newBuffer(CSV, "s", "t"), newBuffer(JSONL, "s")}
	for round := range 20_000 {
		s := "abcdefghijklmnopqrstuvwxyz"[:round%26]
		for n := random.IntN(3); n > 0 && s != ""; n-- {
			at := strings.IndexByte(s, byte('a'+random.IntN(round%26))) + 1
			s = s[:max(at, 1)] + odd[random.IntN(len(odd))] + s[max(at, 1):]
		}
		for _, b := range buffers {
			b.Reset(b.layout)
			b.Text(s)
			b.End()
		}
		cells, csvErr := csv.NewReader(strings.NewReader(string(buffers[CSV].Bytes))).Read()
		var object struct{ S string }
		jsonErr := json.Unmarshal(buffers[JSONL].Bytes, &object)
		if string(buffers[TSV].Bytes) != escape.Replace(s)+"\n" || csvErr != nil || jsonErr != nil ||
			cells[0] != strings.ReplaceAll(s, "\r\n", "\n") || object.S != s {
			t.Fatalf("%q is written %q, %q and %q", s, buffers[TSV].Bytes, buffers[CSV].Bytes, buffers[JSONL].Bytes)
		}
	}
	if got := string(appendJSON(nil, "a\xff\n")); got != "\"a\ufffd\\n\"" {
		t.Errorf("bytes that are not text: %s", got)
	}
}

func TestFormulasStayText(t *testing.T) {
	for s, want := range map[string]string{
		"=1+1": "'=1+1", " =A1": "' =A1", "@SUM(A1)": "'@SUM(A1)", "-1+2": "'-1+2", "+inf": "'+inf", "\t=1": "\"'\t=1\"",
		"a;=1": `"a;=1"`, "-5": "-5", "+1.5e3": "+1.5e3", "-": "-", "a=b": "a=b",
	} {
		b := newBuffer(CSV, "s")
		b.Bytes = make([]byte, 0, 64)
		b.Text(s)
		if got := strings.TrimSuffix(string(b.Bytes), ","); got != want {
			t.Errorf("%q is written %q, want %q", s, got, want)
		}
	}
}

func TestNumbersReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	b := newBuffer(TSV, "n", "x")
	for round := range 100_000 {
		n := []int{round, round * 1001, 1e8 - 50_000 + round, int(random.Int64()) >> (round % 64), -round}[round%5]
		x := []float64{float64(n), random.Float64(), math.Ldexp(-random.Float64(), round%400-200)}[round%3]
		b.Reset(b.layout)
		b.Int(n)
		b.Float(x)
		b.End()
		fields := strings.Fields(string(b.Bytes))
		if back, _ := strconv.ParseFloat(fields[1], 64); fields[0] != strconv.Itoa(n) || back != x {
			t.Fatalf("%d and %v are written %q", n, x, b.Bytes)
		}
	}
}

func TestFixedRoundsAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	b := newBuffer(TSV, "x")
	for round := range 100_000 {
		decimals := round % 9
		x := []float64{random.Float64(), float64(random.IntN(4000)) / 2000, math.Pow10(round%11-2) * (1 - 1e-12), random.NormFloat64() * 1e4}[round%4]
		b.Reset(b.layout)
		if b.Fixed(x, decimals); string(b.Bytes) != strconv.FormatFloat(x, 'f', decimals, 64)+"\t" {
			t.Fatalf("%v to %d decimals is written %q", x, decimals, b.Bytes)
		}
	}
}

func BenchmarkRow(b *testing.B) {
	for _, name := range []string{"tsv", "csv", "jsonl"} {
		b.Run(name, func(b *testing.B) {
			format, _ := ParseFormat(name)
			out := newBuffer(format, "query", "entry", "distance", "line")
			query := out.Escape(nil, "recieve")
			for i := 0; b.Loop(); i++ {
				if i%1024 == 0 {
					out.Reset(out.layout)
				}
				out.Field(query)
				out.Text("receiverships"[:5+i%8])
				out.Int(i % 3)
				out.Int(i % 430_000)
				out.End()
			}
		})
	}
}
