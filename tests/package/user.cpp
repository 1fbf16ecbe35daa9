#include <abut/abut.hpp>

#if defined(__AVX2__) || defined(HWY_TARGET) || defined(TBB_VERSION_MAJOR)
#error "abut's own flags or dependencies reached a user"
#endif

int main() {
  const abut::Mesh triangle({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  return abut::distance(triangle, abut::at(triangle, {.position = {0, 0, 2}})).distance == 2 ? 0
                                                                                             : 1;
}
