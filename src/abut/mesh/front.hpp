#pragma once

#include <cstddef>
#include <memory>

namespace abut {

namespace detail {
struct FrontData;
}

/// A BVTT front: it keeps where a query on two meshes or deformables, or on one against itself,
/// stopped in their trees. Pass it as the `front` option, and the next query on them starts from
/// there, which is quicker if they have moved little.
///
/// A front changes no answer. It starts afresh when it is given other bodies, or a tree has been
/// rebuilt. It keeps nothing alive. Use it from one thread at a time.
class Front {
 public:
  /// An empty front that will use about `max_bytes` at most. Beyond that, deep parts of the trees
  /// are searched afresh.
  explicit Front(std::size_t max_bytes = std::size_t{64} << 20);
  /// A moved-from `Front` may only be assigned to or destroyed.
  Front(Front&&) noexcept;
  Front& operator=(Front&&) noexcept;
  ~Front();

  /// Forgets all that the front has kept, so that the next query starts from the roots.
  void clear();
  /// The memory that the front holds, in bytes.
  std::size_t memory() const;

  /// For the library's own use.
  detail::FrontData& data() { return *data_; }

 private:
  std::unique_ptr<detail::FrontData> data_;
};

}  // namespace abut
