package edit

import "github.com/fuzzy/fuzzy/kernels"

// vectors says whether the AVX2 kernels are in use.
var vectors = kernels.Active() >= kernels.AVX2

func runVectors(m Metric, l *lanes, masks *laneWords, first *column, steps int, record []recordedStep) (drops int) {
	switch {
	case l.narrow && m == ByLevenshtein:
		return fillNarrowLevenshtein(&l.vp, masks, &first.np, steps)
	case l.narrow && m == ByOSA:
		return fillNarrowOSA(&l.vp, masks, &first.np, steps)
	case l.narrow:
		return fillNarrowIndel(&l.vp, masks, &first.np, steps)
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

func spreadVectors(m Metric, wide bool, w *waveState) (arrived bool) {
	switch {
	case m == ByLevenshtein && !wide:
		return spreadLevenshteinBytes(&w.rows)
	case m == ByLevenshtein:
		return spreadLevenshteinRunes(&w.rows)
	case m == ByOSA && !wide:
		return spreadOSABytes(&w.rows)
	case m == ByOSA:
		return spreadOSARunes(&w.rows)
	case !wide:
		return spreadIndelBytes(&w.rows)
	}
	return spreadIndelRunes(&w.rows)
}

func runWindow(m Metric, slides bool, query, text *byte, count, size, width, top, bit, budget int) (left, unspent int) {
	switch {
	case m == ByLevenshtein && !slides:
		return columnLevenshtein(query, text, count, size, width, top, bit, budget)
	case m == ByLevenshtein:
		return bandLevenshtein(query, text, count, size, width, top, bit, budget)
	case m == ByOSA && !slides:
		return columnOSA(query, text, count, size, width, top, bit, budget)
	case m == ByOSA:
		return bandOSA(query, text, count, size, width, top, bit, budget)
	case !slides:
		return columnIndel(query, text, count, size, width, top, bit, budget)
	}
	return bandIndel(query, text, count, size, width, top, bit, budget)
}
