#include <abut/query/dispatch/convex_table.hpp>
#include <abut/runtime/interrupt.hpp>
#include <abut/world/pair_record.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// The data of a pair is fetched from memory this many pairs before its own turn.
constexpr std::size_t kLookAhead = 3;

// GCC drops a call that only prefetches, unless it is inlined.
ABUT_INLINE void fetch(const PairRecord& record, const BodyStore& store) {
  prefetch(store.placed(record.indices().b));
  prefetch(store.traits(record.indices().b));
  if (record.cache) prefetch(*record.cache);
  if (record.anchors) prefetch(*record.anchors);
  if (!record.manifolds.empty()) {
    __builtin_prefetch(&record.manifolds[0].normal);
    __builtin_prefetch(&record.manifolds[0].child_b);
  }
}

void find_manifolds(PairRecord& record, const BodyStore& store, const WorldOptions& options) {
  const auto [i, j] = record.indices();
  const ShapeRef a = store.placed(i).ref();
  const ShapeRef b = store.placed(j).ref();
  const BodyTraits& first = store.traits(i);
  const BodyTraits& second = store.traits(j);
  if (first.has_line || second.has_line || (first.is_unbounded && second.is_unbounded)) {
    record.manifolds.clear();
    record.is_touching = pair_intersects(a, b, {options.margin});
  } else if (a.is_convex() && b.is_convex()) {
    if ((first.iterates || second.iterates) && !record.cache)
      record.cache = std::make_unique<Cache>();
    // A pair that touched is likely to again, so its manifold is written in place.
    Manifold<double> spare;
    Manifold<double>& manifold =
        record.manifolds.size() == 1 ? *std::construct_at(record.manifolds.data()) : spare;
    table_contact(a, b, {options.margin, options.max_contacts, record.cache.get()}, manifold);
    record.is_touching = manifold.count > 0;
    if (!record.is_touching) {
      record.manifolds.clear();
    } else if (&manifold == &spare) {
      record.manifolds.assign(1, spare);
    }
  } else {
    poll_interrupt();
    record.manifolds =
        sorted_contacts(a, b, {{options.margin, options.max_contacts}, options.reduce});
    record.is_touching = !record.manifolds.empty() || pair_intersects(a, b, {options.margin});
  }
}

}  // namespace

bool PairRecord::may_be_reused(const BodyStore& store) const {
  // A static body that moves may open the seams that the manifolds were found without.
  const auto is_steady = [&](std::int32_t index) {
    const bool is_joined = joined > 1 && store.traits(index).is_static;
    return store.change(index) < (is_joined ? BodyChange::kPose : BodyChange::kShape);
  };
  return anchors && is_steady(indices().a) && is_steady(indices().b);
}

void PairRecord::test(const BodyStore& store, const WorldOptions& options) {
  // A test that throws must leave nothing that passes for a result.
  std::unique_ptr<ContactAnchors> spare = std::move(anchors);
  const std::span<const Manifold<double>> before = manifolds;
  joined = 0;
  is_fresh = true;
  find_manifolds(*this, store, options);
  joined = 1;
  has_new_span |= manifolds.data() != before.data() || manifolds.size() != before.size();
  if (options.reuse_distance == 0) return;
  if (!spare) spare = std::make_unique<ContactAnchors>();
  spare->fix(store, indices(), manifolds);
  anchors = std::move(spare);
}

void PairRecord::take_joined(Manifolds found, std::size_t count, const BodyStore& store) {
  std::unique_ptr<ContactAnchors> spare = std::move(anchors);
  if (spare) spare->fix(store, indices(), found);
  anchors = std::move(spare);
  manifolds = std::move(found);
  has_new_span = true;
  joined = static_cast<std::uint32_t>(count);
}

void refresh_records(std::span<PairRecord> records, std::span<const std::uint32_t> places,
                     const BodyStore& store, const WorldOptions& options, Executor* executor) {
  const std::size_t grain = std::clamp<std::size_t>(places.size() / 64, 1, 256);
  parallel_chunks(executor, places.size(), grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (i + kLookAhead < end) fetch(records[places[i + kLookAhead]], store);
      PairRecord& record = records[places[i]];
      const bool is_kept = record.may_be_reused(store) &&
                           record.anchors->try_carry(store, record.indices(),
                                                     options.reuse_distance, record.manifolds);
      if (!is_kept) record.test(store, options);
    }
  });
}

}  // namespace abut::detail
