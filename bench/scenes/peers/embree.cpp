// Usage: embree VERTICES TRIANGLES RAYS...
// Writes each ray's t, or infinity, to RAYS.t.
#include <cmath>
#include <embree3/rtcore.h>

#include "peer.h"

int main(int argc, char **argv) {
  auto vertices = load<float>(argv[1]);
  auto triangles = load<uint32_t>(argv[2]);
  size_t count = vertices.size() / 3;
  vertices.push_back(0); // Embree reads 16 bytes at each vertex
  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = nullptr;
  for (int run = 0; run < 10; run++) {
    if (scene) rtcReleaseScene(scene);
    Timer timer;
    scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, vertices.data(), 0, 12, count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.data(), 0, 12, triangles.size() / 3);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    timer.report("build");
  }
  for (int set = 3; set < argc; set++) {
    auto rays = load<float>(argv[set]);
    std::vector<float> found(rays.size() / 6);
    for (int run = 0; run < 10; run++) {
      Timer timer;
      for (size_t i = 0; i < found.size(); i++) {
        const float *r = &rays[6 * i];
        RTCRayHit query;
        query.ray = {r[0], r[1], r[2], 0, r[3], r[4], r[5], 0, INFINITY, ~0u, 0, 0};
        query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(scene, &context, &query);
        found[i] = query.ray.tfar;
      }
      timer.report("rays" + std::to_string(set - 3));
    }
    save(std::string(argv[set]) + ".t", found);
  }
}
