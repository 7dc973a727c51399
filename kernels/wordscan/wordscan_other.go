//go:build !amd64

package wordscan

func findEdgesAVX2(text []byte, edges []uint32) (n, high int)    { return findEdges(text, edges) }
func hashWordsBMI2(hashes []uint64, text []byte, edges []uint32) { hashWords(hashes, text, edges) }
