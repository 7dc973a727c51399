package bitcount

import "slices"

// skipFar returns how many codes, in whole blocks, are not within limit of query.
func skipFar(codes, query []uint64, limit int) int {
	last := len(query) - 1
	if len(query) == 3 || len(query) > 4 {
		var tail [8]uint64 // the query's last vector, and its mask
		for i, word := range query[last&^3:] {
			tail[i], tail[4+i] = word, ^uint64(0)
		}
		return skipFarWideAVX2(&codes[0], (len(codes)-3)/len(query), query, &tail, limit)
	}
	repeated := [4]uint64{query[0], query[1&last], query[2&last], query[3&last]}
	switch len(query) {
	case 1:
		return skipFar1AVX2(codes, &repeated, limit)
	case 2:
		return skipFar2AVX2(codes, &repeated, limit) / 2
	}
	return skipFar4AVX2(codes, &repeated, limit) / 4
}

func siftInLanes(passed, checks []uint32, buckets []Bucket) []uint32 {
	room, end := 0, uint32(0)
	for _, b := range buckets {
		room += int(b.End - b.Start)
		end = max(end, b.End, b.Start)
	}
	if room == 0 {
		return passed
	}
	_ = checks[int(end)+Padding-1]
	passed = slices.Grow(passed, room)
	return passed[:len(passed)+siftAVX2(passed[len(passed):cap(passed)], checks, buckets)]
}
