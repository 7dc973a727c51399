// align edlib|wfa-high|wfa-low distance|cigar A B: does what fuzzy dna align does, for FASTA
// that is unwrapped and in upper case, which it takes on trust.
#include <cstdio>
#include <cstdlib>
#include <string>

#include <bindings/cpp/WFAligner.hpp>
#include <edlib.h>

struct Line {
  char *text = nullptr;
  size_t room = 0;
  int length = 0;
  bool read(FILE *file) { return (length = getline(&text, &room, file) - 1) >= 0; }
};

int main(int, char **argv) {
  std::string tool = argv[1], row;
  bool path = std::string(argv[2]) == "cigar", byEdlib = tool == "edlib", low = tool == "wfa-low";
  FILE *first = fopen(argv[3], "r"), *second = fopen(argv[4], "r");
  static char buffers[3][1 << 16];
  setvbuf(first, buffers[0], _IOFBF, sizeof buffers[0]);
  setvbuf(second, buffers[1], _IOFBF, sizeof buffers[1]);
  setvbuf(stdout, buffers[2], _IOFBF, sizeof buffers[2]);
  wfa::WFAlignerEdit wfa(path ? wfa::WFAligner::Alignment : wfa::WFAligner::Score,
                         low ? wfa::WFAligner::MemoryUltralow : wfa::WFAligner::MemoryHigh);
  wfa.setHeuristicNone();
  auto config = edlibNewAlignConfig(-1, EDLIB_MODE_NW, path ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE, nullptr, 0);
  for (Line titleA, titleB, a, b; titleA.read(first) && a.read(first) && titleB.read(second) && b.read(second);) {
    std::string cigar;
    int edits = 0;
    if (byEdlib) {
      EdlibAlignResult result = edlibAlign(a.text, a.length, b.text, b.length, config);
      edits = result.editDistance;
      if (path) {
        char *text = edlibAlignmentToCigar(result.alignment, result.alignmentLength, EDLIB_CIGAR_EXTENDED);
        cigar = text;
        free(text);
      }
      edlibFreeAlignResult(result);
    } else {
      wfa.alignEnd2End(b.text, b.length, a.text, a.length);
      char *steps = nullptr;
      int count = 0;
      if (path) wfa.getAlignmentCigar(&steps, &count); else edits = wfa.getAlignmentScore();
      for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && steps[end] == steps[start]) end++;
        if (steps[start] != 'M') edits += end - start;
        (cigar += std::to_string(end - start)) += steps[start] == 'M' ? '=' : steps[start];
      }
    }
    row.assign(titleA.text + 1, titleA.length - 1).append("\t").append(titleB.text + 1, titleB.length - 1);
    row.append("\t").append(std::to_string(edits)).append(path ? "\t" : "").append(cigar).append("\n");
    fwrite(row.data(), 1, row.size(), stdout);
  }
}
