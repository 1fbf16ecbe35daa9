#include <abut/cuda/pairs/hull_image.hpp>
#include <abut/shapes/hull/hull_data.hpp>

#include <cstring>

namespace abut::detail::gpu {
namespace {

std::vector<VertexBlock<float>> rounded_blocks(const std::vector<HullBlock>& blocks) {
  std::vector<VertexBlock<float>> rounded(blocks.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for (int k = 0; k < 4; ++k) {
      rounded[i].x[k] = static_cast<float>(blocks[i].x[k]);
      rounded[i].y[k] = static_cast<float>(blocks[i].y[k]);
      rounded[i].z[k] = static_cast<float>(blocks[i].z[k]);
      rounded[i].vertex[k] = blocks[i].vertex[k];
    }
  }
  return rounded;
}

}  // namespace

template <class T>
std::size_t HullImage::append(std::span<const T> items) {
  const std::size_t start = (bytes_.size() + alignof(T) - 1) / alignof(T) * alignof(T);
  const auto* const first = reinterpret_cast<const char*>(items.data());
  bytes_.resize(start);
  bytes_.insert(bytes_.end(), first, first + items.size_bytes());
  return start;
}

void HullImage::add(const HullView& hull) {
  if (views_.contains(&hull)) return;
  const std::size_t view = views_[&hull] = append(std::span(&hull, 1));
  const auto link = [&]<class T>(std::size_t pointer, const std::vector<T>& array) {
    pointers_.emplace_back(view + pointer, append(std::span(array)));
  };
  const auto& data = static_cast<const HullData&>(hull);
  link(offsetof(HullView, vertices), data.surface.vertices);
  link(offsetof(HullView, cell_starts), data.support.cell_starts);
  link(offsetof(HullView, blocks), data.support.blocks);
  link(offsetof(HullView, float_blocks), rounded_blocks(data.support.blocks));
  link(offsetof(HullView, faces), data.polygons.faces);
  link(offsetof(HullView, rings), data.polygons.rings);
  link(offsetof(HullView, corner_starts), data.polygons.corner_starts);
  link(offsetof(HullView, corners), data.polygons.corners);
}

void HullImage::upload(DeviceArray<char>& block, Stream stream) {
  block.reset(bytes_.size());
  base_ = block.data();
  for (const auto& [pointer, array] : pointers_) {
    const void* const address = base_ + array;
    std::memcpy(bytes_.data() + pointer, static_cast<const void*>(&address), sizeof(address));
  }
  block.upload(bytes_, stream);
}

}  // namespace abut::detail::gpu
