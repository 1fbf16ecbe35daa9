#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/world/body_store.hpp>

namespace abut::detail {
namespace {

constexpr std::uint64_t kLastUse = 0xFFFF'FFFF;
/// A box gains no more slack than its size over this, so that it does not meet far more boxes.
constexpr double kSizePerSlack = 8;

bool encloses(const Aabb<double>& outer, const Aabb<double>& inner) {
  bool holds = true;
  for (int k = 0; k < 3; ++k)
    holds = both(holds, outer.min[k] <= inner.min[k], inner.max[k] <= outer.max[k]);
  return holds;
}

OwnBox own_box_of(const AnyShape& shape) {
  const Aabb<double> box = loose_bounds({shape, {}});
  return is_bounded(box) ? OwnBox{centroid(box), half_extents(box)}
                         : OwnBox{{}, uniform(kInfinity<double>)};
}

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

Aabb<double> BodyStore::with_slack(const Aabb<double>& box) const {
  if (reuse_distance_ == 0 || is_empty(box)) return box;
  return grown(box, min(reuse_distance_, max_component(box.max - box.min) / kSizePerSlack));
}

void BodyStore::note_change(std::int32_t index, BodyChange change) {
  changed_.insert(index);
  traits_[index].change = std::max(traits_[index].change, change);
}

void BodyStore::settle() {
  for (const std::int32_t index : changed_.ids()) traits_[index].change = BodyChange::kNone;
  changed_.clear();
  boxes.settle();
}

void BodyStore::grow_to(std::size_t size) {
  boxes.grow_to(size);
  changed_.grow_to(size);
  if (reuse_distance_ > 0) own_boxes_.resize(size);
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
  const OwnBox own = reuse_distance_ > 0 ? own_box_of(body.shape.ref().shape) : OwnBox{};
  note_change(index, BodyChange::kShape);
  boxes.set(index, with_slack(box));
  if (reuse_distance_ > 0) own_boxes_[index] = own;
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
            !(shape.pose == Pose<double>{}),
            BodyChange::kShape};
}

void BodyStore::remove(std::int32_t index) {
  free_.push_back(index);
  boxes.set(index, Aabb<double>::empty());
  auto pair = exclusions_.lower_bound({index, 0});
  for (; pair != exclusions_.end() && pair->a == index; pair = exclusions_.erase(pair))
    exclusions_.erase({pair->b, index});
  placed_[index] = {};
  traits_[index] = {traits_[index].id};
  note_change(index, BodyChange::kShape);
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
    const Aabb<double>& old = boxes.boxes()[index];
    const Aabb<double> box =
        poses[i] == bodies_[index].pose ? old : box_of(checked_ref_at(index, poses[i], name));
    new_boxes_[i] = encloses(old, box) ? old : with_slack(box);
  });
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::int32_t index = index_of(ids[i]);
    if (poses[i] == bodies_[index].pose) continue;
    note_change(index, BodyChange::kPose);
    if (!encloses(boxes.boxes()[index], new_boxes_[i])) boxes.set(index, new_boxes_[i]);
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
  note_change(pair.a, BodyChange::kPairs);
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

void BodyStore::resume(std::int32_t index, const Aabb<double>& box) {
  traits_[index].change = BodyChange::kPairs;
  const Aabb<double> least = box_of(placed_[index].ref());
  if (!is_empty(least) && encloses(box, least)) boxes.set(index, box);
}

}  // namespace abut::detail
