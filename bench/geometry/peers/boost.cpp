// usage: boost BOXES WINDOWS OUT
// Times packing, windows on the packed tree, and R* insertion. For each window,
// the sum of its boxes' ids, from 1, goes to OUT.packed and OUT.inserted.
#define NDEBUG
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include "peer.h"

namespace bg = boost::geometry;
using Point = bg::model::point<REAL, 2, bg::cs::cartesian>;
using Box = bg::model::box<Point>;
using Value = std::pair<Box, uint32_t>;
using Tree = bg::index::rtree<Value, bg::index::rstar<16>>;

void query(const Tree &tree, const std::vector<Box> &windows, const std::string &name, const std::string &out) {
  std::vector<int64_t> sums(windows.size());
  Timer timer;
  for (size_t i = 0; i < windows.size(); i++)
    tree.query(bg::index::intersects(windows[i]), boost::make_function_output_iterator([&](const Value &v) { sums[i] += v.second + 1; }));
  timer.report(name);
  save(out + "." + name, sums);
}

int main(int, char **argv) {
  std::vector<Value> values;
  for (const Box &box : load<Box>(argv[1])) values.emplace_back(box, values.size());
  auto windows = load<Box>(argv[2]);
  for (int run = 0; run < 3; run++) {
    Timer timer;
    Tree packed(values);
    timer.report("pack");
    query(packed, windows, "packed", argv[3]);
  }
  Timer timer;
  Tree tree;
  for (const Value &value : values) tree.insert(value);
  timer.report("insert");
  query(tree, windows, "inserted", argv[3]);
}
