// usage: nanoflann POINTS QUERIES OUT
// Times building and the nearest 1 and 10, with each of three leaf sizes. The
// ids go to OUT.1 and OUT.10.
#include <nanoflann.hpp>

#include "peer.h"

struct Cloud {
  std::vector<REAL> coords;
  size_t kdtree_get_point_count() const { return coords.size() / 3; }
  REAL kdtree_get_pt(size_t i, size_t dim) const { return coords[3 * i + dim]; }
  template <class Box> bool kdtree_get_bbox(Box &) const { return false; }
};

int main(int, char **argv) {
  Cloud cloud{load<REAL>(argv[1])};
  auto queries = load<REAL>(argv[2]);
  size_t count = queries.size() / 3;
  for (size_t leaf : {10, 16, 32}) {
    Timer timer;
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<REAL, Cloud>, Cloud, 3> tree(3, cloud, {leaf});
    timer.report("build");
    for (size_t k : {1, 10}) {
      std::vector<uint32_t> ids(count * k);
      std::vector<REAL> distances(count * k);
      Timer timer;
      for (size_t i = 0; i < count; i++) tree.knnSearch(&queries[3 * i], k, &ids[i * k], &distances[i * k]);
      timer.report("nearest" + std::to_string(k));
      save(argv[3] + ("." + std::to_string(k)), ids);
    }
  }
}
