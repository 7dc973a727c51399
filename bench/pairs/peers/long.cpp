// long FILE EXPECTED_DISTANCE: times edlib and WFA2 on each pair of lines, without and with the
// alignment. Each prints its distances on one line, and its seconds on standard error.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include <bindings/cpp/WFAligner.hpp>
#include <edlib.h>

static std::vector<std::string> lines;

template <class Align> void measure(const std::string &name, Align align) {
  std::vector<int> distances(lines.size() / 2);
  double total = 0;
  for (int run = 0; run < 5 && total < 0.3; run++) {
    auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < distances.size(); i++) distances[i] = align(lines[2 * i], lines[2 * i + 1]);
    double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    fprintf(stderr, "%s %.9f\n", name.c_str(), seconds);
    total += seconds;
  }
  for (size_t i = 0; i < distances.size(); i++) printf(i ? " %d" : "%d", distances[i]);
  printf("\n");
}

int main(int, char **argv) {
  std::ifstream in(argv[1]);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  for (bool path : {false, true}) {
    std::string task = path ? "/cigar" : "/distance";
    measure("edlib" + task, [&](std::string &a, std::string &b) {
      auto config = edlibNewAlignConfig(-1, EDLIB_MODE_NW, path ? EDLIB_TASK_PATH : EDLIB_TASK_DISTANCE, nullptr, 0);
      EdlibAlignResult result = edlibAlign(a.data(), a.size(), b.data(), b.size(), config);
      edlibFreeAlignResult(result);
      return result.editDistance;
    });
    // WFA2 is fastest when it may keep every wavefront, which it cannot for the
    // largest distances; the faster of its two exact modes counts.
    std::vector<wfa::WFAligner::MemoryModel> models;
    bool roomy = !path || std::stod(argv[2]) <= 6000;
    if (roomy) models.push_back(wfa::WFAligner::MemoryHigh);
    if (std::stod(argv[2]) > 100) models.push_back(wfa::WFAligner::MemoryUltralow);
    for (auto model : models) {
      wfa::WFAlignerEdit aligner(path ? wfa::WFAligner::Alignment : wfa::WFAligner::Score, model);
      aligner.setHeuristicNone();
      measure("WFA2" + task, [&](std::string &a, std::string &b) {
        aligner.alignEnd2End(a, b);
        if (!path || model == wfa::WFAligner::MemoryHigh) return aligner.getAlignmentScore();
        char *steps;
        int count, edits = 0;
        aligner.getAlignmentCigar(&steps, &count);
        for (int i = 0; i < count; i++) edits += steps[i] != 'M';
        return edits;
      });
    }
  }
}
