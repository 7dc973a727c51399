package rank

import (
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/fuzzy/fuzzy/internal/lexicon"
	"github.com/fuzzy/fuzzy/internal/parallel"
	"github.com/fuzzy/fuzzy/spell/internal/channel"
)

// A Pair is a misspelling and the word that was meant.
type Pair = channel.Pair

// A lesson is the candidates for one misspelling, with the right one first.
type lesson struct {
	candidates  []features
	edits, ring int // of the right one
	weight      float64
}

const (
	folds       = 4
	usageTilt   = 0.25
	fewestPairs = 100
	rivals      = 24
)

// Train learns a model from pairs, on at most threads goroutines. The result
// depends only on the lexicon and the pairs.
func Train(ctx context.Context, x *lexicon.Lexicon, pairs []Pair, threads int) (*Model, error) {
	usable := clean(x, pairs)
	if len(usable) < fewestPairs {
		return nil, fmt.Errorf("only %d of the %d pairs can be learned from, and a model needs %d", len(usable), len(pairs), fewestPairs)
	}
	// The channel flatters the pairs that it learned from, so the weights are
	// fitted to its costs for words that it has not seen.
	var lessons []lesson
	for fold := range uint32(folds) {
		var taught, tested []Pair
		for _, p := range usable {
			if crc32.ChecksumIEEE([]byte(p.Intended))%folds == fold {
				tested = append(tested, p)
			} else {
				taught = append(taught, p)
			}
		}
		more, err := gatherLessons(ctx, x, channel.Train(taught), append(tested, compound(tested)...), threads)
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, more...)
	}
	return &Model{Channel: *channel.Train(usable), Scale: fitScale(lessons)}, nil
}

func startingWeights() features {
	return features{slipCost: 0.6, wordCost: 0.7, soundEdits: 1, otherCase: 1, strayLetters: 0.45}
}

func gatherLessons(ctx context.Context, x *lexicon.Lexicon, costs *channel.Model, pairs []Pair, threads int) ([]lesson, error) {
	model := &Model{Channel: *costs, Scale: Scale{Weights: startingWeights()}}
	for edits := range model.LeastSlip {
		model.LeastSlip[edits] = 2 * float32(edits)
	}
	for ring := range model.LeastScore {
		model.LeastScore[ring] = [rings]float32{threeEdits: 14, nearSound: 16, farSound: 19}[ring]
	}
	lessons := make([]lesson, len(pairs))
	err := parallel.For(ctx, len(pairs), threads, func(run *parallel.Run) error {
		r := New(Lexicons{x}, model)
		r.explain = true
		for i := range run.All {
			lessons[i] = newLesson(r.Rank(pairs[i].Typed, Reach{rings, 2, 3, 11, math.MaxFloat32, true, 0}), pairs[i])
		}
		return nil
	})
	return slices.DeleteFunc(lessons, func(l lesson) bool { return l.candidates == nil }), err
}

func newLesson(found []Candidate, p Pair) (l lesson) {
	right := slices.IndexFunc(found, func(c Candidate) bool { return c.Key == p.Intended })
	if right < 0 {
		return l
	}
	l = lesson{[]features{*found[right].features}, found[right].Edits, found[right].ring, p.Weight}
	for _, c := range found[:min(len(found), rivals)] {
		if c.Key != p.Intended && c.Key != p.Typed {
			l.candidates = append(l.candidates, *c.features)
		}
	}
	return l
}

func fitScale(lessons []lesson) Scale {
	s := Scale{Weights: fitWeights(lessons)}
	// A list gives every word about as many misspellings; writers give the
	// common ones more.
	s.Weights[wordCost] += usageTilt
	var slips [farEdits + 1][]float32
	var scores [rings][]float32
	for _, l := range lessons {
		f, w := &l.candidates[0], &s.Weights
		score, edits := f.dot(w), min(l.edits, farEdits)
		slips[edits] = append(slips[edits], score-float32(w[wordCost]*f[wordCost])-float32(w[wordLevel]*f[wordLevel]))
		scores[l.ring] = append(scores[l.ring], score)
	}
	for edits := 1; edits <= farEdits; edits++ {
		s.LeastSlip[edits] = lowEnd(slips[edits], s.LeastSlip[edits-1])
	}
	nearer := lowEnd(scores[near], 0)
	for _, ring := range [...]int{sameSound, threeEdits, nearSound, farSound} {
		nearer = lowEnd(scores[ring], nearer+1)
		s.LeastScore[ring] = nearer
	}
	return s
}

// lowEnd returns a value that few lie below or, if there are too few to tell,
// one just above the fallback.
func lowEnd(values []float32, fallback float32) float32 {
	if len(values) < 20 {
		return fallback + 1
	}
	slices.Sort(values)
	return values[len(values)/50]
}

// fitWeights maximises the likelihood of the right candidates under a softmax
// of the scores, by Newton's method, with a slight pull towards the start.
func fitWeights(lessons []lesson) features {
	const steps, pull = 10, 5
	start := startingWeights()
	weights := start
	for step := range steps {
		var system [featureCount][featureCount + 1]float64 // the Hessian, then the gradient
		for i := range system {
			system[i][i], system[i][featureCount] = pull, pull*float64(weights[i]-start[i])
		}
		for _, l := range lessons {
			l.addDerivatives(&system, &weights)
		}
		// The lists favour shuffled letters, so this weight is held at about half
		// of what they teach.
		system[strayLetters] = [featureCount + 1]float64{strayLetters: 1}
		solve(&system)
		for i := range weights {
			weights[i] -= float32(min(1, 0.25*float64(step+1)) * system[i][featureCount])
		}
	}
	for i, w := range weights {
		weights[i] = float32(math.Round(float64(w)*1000) / 1000)
	}
	return weights
}

func (l *lesson) addDerivatives(system *[featureCount][featureCount + 1]float64, weights *features) {
	var chances [rivals + 1]float64
	var mean [featureCount]float64
	total, right := 0.0, l.candidates[0].dot(weights)
	for at := range l.candidates {
		chances[at] = math.Exp(float64(right - l.candidates[at].dot(weights)))
		total += chances[at]
	}
	for at := range l.candidates {
		for i, value := range l.candidates[at] {
			mean[i] += chances[at] / total * float64(value)
		}
	}
	for i := range system {
		system[i][featureCount] += l.weight * (float64(l.candidates[0][i]) - mean[i])
		for at := range l.candidates {
			f := &l.candidates[at]
			spread := l.weight * chances[at] / total * (float64(f[i]) - mean[i])
			for j, value := range f {
				system[i][j] += spread * (float64(value) - mean[j])
			}
		}
	}
}

// solve leaves the solution of a positive definite system in its last column.
func solve(system *[featureCount][featureCount + 1]float64) {
	for pivot := range system {
		for row := range system {
			if row == pivot {
				continue
			}
			factor := system[row][pivot] / system[pivot][pivot]
			for column := range system[row] {
				system[row][column] -= factor * system[pivot][column]
			}
		}
	}
	for row := range system {
		system[row][featureCount] /= system[row][row]
	}
}
