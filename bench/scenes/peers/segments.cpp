// usage: segments SEGMENTS POINTS OUT
// Times packing an R-tree and finding each point's nearest segment, whose
// distance goes to OUT.
#define NDEBUG
#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>

#include "peer.h"

namespace bg = boost::geometry;
using Point = bg::model::point<double, 2, bg::cs::cartesian>;
using Segment = bg::model::segment<Point>;

int main(int, char **argv) {
  auto segments = load<Segment>(argv[1]);
  auto points = load<Point>(argv[2]);
  std::vector<double> distances(points.size());
  for (int run = 0; run < 2; run++) {
    Timer building;
    bg::index::rtree<Segment, bg::index::rstar<16>> tree(segments);
    building.report("build");
    Timer asking;
    for (size_t i = 0; i < points.size(); i++) {
      Segment found;
      tree.query(bg::index::nearest(points[i], 1), &found);
      distances[i] = bg::distance(points[i], found);
    }
    asking.report("nearest");
  }
  save(argv[3], distances);
}
