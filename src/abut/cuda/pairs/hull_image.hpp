#pragma once

#include <abut/cuda/device/backend.hpp>
#include <abut/shapes/hull/hull_view.hpp>

#include <map>

namespace abut::detail::gpu {

/// The hulls of a table as one block of bytes: for each, its arrays and its view.
class HullImage {
 public:
  /// A hull that was added before takes no more room.
  void add(const HullView& hull);

  void upload(DeviceArray<char>& block, Stream stream);

  /// Where `upload` put the view of `hull`.
  const HullView* on_device(const HullView& hull) const {
    return reinterpret_cast<const HullView*>(base_ + views_.at(&hull));
  }

 private:
  /// Returns where the items start.
  template <class T>
  std::size_t append(std::span<const T> items);

  std::vector<char> bytes_;
  std::map<const HullView*, std::size_t> views_;
  /// For each pointer of a view: its own offset, and that of its array.
  std::vector<std::pair<std::size_t, std::size_t>> pointers_;
  const char* base_ = nullptr;
};

}  // namespace abut::detail::gpu
