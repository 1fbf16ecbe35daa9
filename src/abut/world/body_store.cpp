#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/world/body_store.hpp>

namespace abut::detail {
namespace {

constexpr std::uint64_t kLastUse = 0xFFFF'FFFF;

/// Each of two poses may be rigid to within the tolerance, and their product not.
void require_body(const Body& body) {
  if (!accepts_pose(body.shape.ref()) || !accepts_pose({body.shape.ref().shape, body.pose})) {
    throw Error("a deformable body has no pose: give its vertices in the world's frame");
  }
  require_rigid(body.pose, "the body's pose");
  require_rigid(body.pose * body.shape.pose(), "the body's pose, together with its shape's,");
}

}  // namespace

bool BodyStore::contains(BodyId id) const {
  return id.value >> 32 < traits_.size() && traits_[index_of(id)].id == id &&
         is_present(index_of(id));
}

std::int32_t BodyStore::checked_index(BodyId id) const {
  if (contains(id)) return index_of(id);
  throw Error("there is no body with the id " + std::to_string(id.value) +
              ": it was removed, or is from another world");
}

ShapeRef BodyStore::ref_at(std::int32_t index, const Pose<double>& pose) const {
  return {*placed_[index].shape,
          traits_[index].has_own_pose ? pose * bodies_[index].shape.pose() : pose};
}

ShapeRef BodyStore::checked_ref_at(std::int32_t index, const Pose<double>& pose,
                                   FunctionRef<std::string()> name) const {
  const ShapeRef moved = ref_at(index, pose);
  if (!accepts_pose(moved)) throw Error("a deformable body has no pose: move its vertices");
  if (!is_rigid(pose)) refuse_pose(pose, name());
  if (traits_[index].has_own_pose && !is_rigid(moved.pose))
    refuse_pose(moved.pose, name() + ", together with its shape's,");
  return moved;
}

void BodyStore::grow_to(std::size_t size) {
  boxes.grow_to(size);
  placed_.resize(size);
  traits_.resize(size);
  static const Body kNoBody;
  bodies_.resize(size, kNoBody);
}

BodyId BodyStore::add(const Body& body) {
  require_body(body);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): growing may move it in memory
  const Body copy = body;
  if (free_.empty()) {
    grow_to(capacity() + 1);
    free_.push_back(static_cast<std::int32_t>(capacity() - 1));
  }
  const std::int32_t index = free_.back();
  const std::uint64_t uses = traits_[index].id.value & kLastUse;
  traits_[index].id = {static_cast<std::uint64_t>(index) << 32 | (uses % kLastUse + 1)};
  replace(index, copy);
  free_.pop_back();
  return traits_[index].id;
}

void BodyStore::replace(std::int32_t index, const Body& body) {
  require_body(body);
  const Aabb<double> box = box_of({body.shape.ref().shape, body.pose * body.shape.pose()});
  boxes.set(index, box);
  const Body& kept = bodies_[index] = body;
  const ShapeRef shape = kept.shape.ref();
  placed_[index] = {&shape.shape, kept.pose * shape.pose};
  BodyTraits& traits = traits_[index];
  traits = {traits.id,
            kept.layer,
            kept.mask,
            kept.is_static,
            traits.has_exclusions,
            holds_line(shape),
            !is_bounded(box) && !is_empty(box),

            is_iterative(shape),
            !(shape.pose == Pose<double>{})};
}

void BodyStore::remove(std::int32_t index) {
  free_.push_back(index);
  boxes.set(index, Aabb<double>::empty());
  auto pair = exclusions_.lower_bound({index, 0});
  for (; pair != exclusions_.end() && pair->a == index; pair = exclusions_.erase(pair))
    exclusions_.erase({pair->b, index});
  placed_[index] = {};
  traits_[index] = {traits_[index].id};
  bodies_[index] = {};
}

void BodyStore::move(std::span<const BodyId> ids, std::span<const Pose<double>> poses,
                     Executor* executor) {
  require_same_size(ids.size(), "ids", poses.size(), "poses");
  new_boxes_.clear();
  new_boxes_.resize(ids.size());
  parallel_each(executor, ids.size(), 512, [&](std::size_t i) {
    const std::int32_t index = checked_index(ids[i]);
    const auto name = [&] { return ids.size() == 1 ? "the pose" : in_row("poses", i); };
    new_boxes_[i] = poses[i] == bodies_[index].pose ? boxes.boxes()[index]
                                                    : box_of(checked_ref_at(index, poses[i], name));
  });
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::int32_t index = index_of(ids[i]);
    if (poses[i] == bodies_[index].pose) continue;
    boxes.set(index, new_boxes_[i]);
    placed_[index].pose = ref_at(index, poses[i]).pose;
    bodies_[index].pose = poses[i];
  }
}

const Deformable& BodyStore::deformable(std::int32_t index) const {
  const auto* const body = bodies_[index].shape.get_if<Deformable>();
  if (body == nullptr) throw Error("the body is rigid, and has no vertices to move");
  return *body;
}

void BodyStore::deform(std::int32_t index, std::span<const Vec3<double>> vertices,
                       Executor* executor) {
  // With the store's own copy gone, the update need not copy the data.
  Deformable lifted = deformable(index);
  Body& body = bodies_[index];
  body.shape = {};
  const auto put_back = [&] {
    body.shape = lifted;
    replace(index, body);
  };
  try {
    lifted.update(vertices, {executor});
  } catch (...) {
    put_back();
    throw;
  }
  put_back();
}

void BodyStore::set_excluded(IndexPair pair, bool excluded) {
  if (pair.a == pair.b) throw Error("a body cannot be excluded from itself");
  for (const IndexPair ordered : {pair, IndexPair{pair.b, pair.a}}) {
    if (excluded) {
      exclusions_.insert(ordered);
      traits_[ordered.a].has_exclusions = true;
    } else {
      exclusions_.erase(ordered);
    }
  }
  boxes.set(pair.a, Aabb<double>(boxes.boxes()[pair.a]));
}

std::size_t BodyStore::keep_colliding(std::span<IndexPair> pairs) const {
  const auto is_filtered = [&](IndexPair pair) { return !may_collide(pair); };
  return std::remove_if(pairs.begin(), pairs.end(), is_filtered) - pairs.begin();
}

void BodyStore::restore(std::span<const BodyId> ids, std::span<const std::int32_t> free) {
  grow_to(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) traits_[index].id = ids[index];
  free_.assign(free.begin(), free.end());
}

}  // namespace abut::detail
