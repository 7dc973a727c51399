#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

template <class T> std::vector<T> load(const char *path) {
  std::ifstream in(path, std::ios::binary | std::ios::ate);
  std::vector<T> values(in.tellg() / sizeof(T));
  in.seekg(0).read(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T));
  return values;
}

template <class T> void save(const std::string &path, const std::vector<T> &values) {
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
}

struct Timer {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  void report(const std::string &name) const {
    fprintf(stderr, "%s %.9f\n", name.c_str(), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
};
