package edit

import "github.com/fuzzy/fuzzy/kernels"

// vectors says whether the AVX2 kernels are in use.
var vectors = kernels.Active() >= kernels.AVX2

func runVectors(m Metric, l *lanes, masks *laneWords, first *column, steps int, record []recordedStep) (drops int) {
	switch {
	case record == nil && m == ByLevenshtein:
		return fillLevenshtein(&l.vp, masks, &first.np, steps)
	case record == nil && m == ByOSA:
		return fillOSA(&l.vp, masks, &first.np, steps)
	case record == nil:
		return fillIndel(&l.vp, masks, &first.np, steps)
	case m == ByLevenshtein:
		recordLevenshtein(&l.vp, masks, &first.np, steps, &record[0].gap)
	case m == ByOSA:
		recordOSA(&l.vp, masks, &first.np, steps, &record[0].gap)
	default:
		recordIndel(&l.vp, masks, &first.np, steps, &record[0].gap)
	}
	return 0
}
