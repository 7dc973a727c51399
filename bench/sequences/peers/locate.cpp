// locate GENOME PATTERNS D: prints the fewest edits of each pattern in the genome by edlib's
// infix mode, or -1, and the seconds that took on standard error.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

#include <edlib.h>

int main(int, char **argv) {
  std::ifstream genomeFile(argv[1]), patterns(argv[2]);
  std::string genome;
  std::getline(genomeFile, genome);
  auto config = edlibNewAlignConfig(std::stoi(argv[3]), EDLIB_MODE_HW, EDLIB_TASK_LOC, nullptr, 0);
  auto start = std::chrono::steady_clock::now();
  for (std::string pattern; std::getline(patterns, pattern);) {
    EdlibAlignResult result = edlibAlign(pattern.data(), pattern.size(), genome.data(), genome.size(), config);
    printf("%d\n", result.editDistance);
    edlibFreeAlignResult(result);
  }
  fprintf(stderr, "locate %.9f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
