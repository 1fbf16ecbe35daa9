#pragma once

#include <abut/shapes/hull/hull_tables.hpp>

#include <memory>

namespace abut::detail {

struct HullPlanes;

/// A view, and what it points to. Every `HullView` on the host is part of one.
struct HullData : HullView {
  HullSurface surface;
  SupportTable<HullBlock> support;
  SupportTable<HullBlockF32> support_f32;
  FaceTable polygons;
  /// Null where rays have no planes to go by, as for a flat hull.
  std::unique_ptr<const HullPlanes> planes;
  /// Of the largest ball about `center` within it.
  double inner_radius = 0;
  double volume = 0;
  double area = 0;

  explicit HullData(HullSurface given);
  HullData(const HullData&) = delete;
  HullData& operator=(const HullData&) = delete;
  ~HullData();

 private:
  void measure();
};

}  // namespace abut::detail
