// The narrow phase of a world. Pairs of the same kinds are tested together: primitives in lanes,
// and the others one after another, so that their code stays in the processor's caches.
#include <abut/narrow/dispatch/convex.hpp>
#include <abut/narrow/dispatch/kept_axis.hpp>
#include <abut/runtime/lanes.hpp>
#include <abut/world/pair_groups.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// The data of a pair is fetched from memory this many pairs before its own turn.
constexpr int kLookAhead = 2;

// GCC drops a call that only prefetches, unless it is inlined.
ABUT_INLINE void fetch_manifold(const PairRecord& record) {
  if (record.manifolds.empty()) return;
  prefetch_line(&record.manifolds[0].normal);
  prefetch_line(&record.manifolds[0].contacts[1]);
  prefetch_line(&record.manifolds[0].child_b);
}

ABUT_INLINE void fetch(const PairRecord& record, const BodyStore& store) {
  prefetch(store.placed(record.indices().a).pose);
  prefetch(store.placed(record.indices().b).pose);
  if (record.cache && record.is_touching) {
    prefetch(*record.cache);
  } else if (record.cache) {
    prefetch(record.cache->directions);
    prefetch_line(&record.cache->points);
  }
  if (record.anchors) prefetch(*record.anchors);
  fetch_manifold(record);
}

class PairGroups {
 public:
  PairGroups(const BodyStore& store, const WorldOptions& options)
      : store_(store), options_(options) {}

  void add(PairRecord& record) {
    const auto a = static_cast<int>(store_.shape(record.indices().a).lane_kind);
    const auto b = static_cast<int>(store_.shape(record.indices().b).lane_kind);
    // Outside lanes, pairs that touched also take other branches than those that did not.
    const int column = max(a, b) + int{both(max(a, b) == kLaneKinds, record.is_touching)};
    const int group = min(a, b) * kColumns + column;
    const int place = counts_[group]++;
    groups_[group].records[place] = &record;
    groups_[group].are_reversed[place] = a > b;
    used_ |= ItemSet{1} << group;
    if (place + 1 == kBlockSize) test(group);
  }

  void test_rest() {
    for_each_in(used_, [&](int group) { test(group); });
  }

 private:
  /// There is a group for each two kinds, and one more column for the pairs that touched.
  static constexpr int kColumns = kLaneKinds + 2;
  static constexpr int kGroups = (kLaneKinds + 1) * kColumns;

  struct Group {
    PairRecord* records[kBlockSize];
    /// Whether the second body is of the lower kind.
    bool are_reversed[kBlockSize];
  };

  void test(int group) {
    const std::span<PairRecord*> records(groups_[group].records, std::exchange(counts_[group], 0));
    used_ &= ~(ItemSet{1} << group);
    ItemSet reversed = 0;
    for (std::size_t item = 0; item < records.size(); ++item)
      reversed |= ItemSet{groups_[group].are_reversed[item]} << item;
    group % kColumns < kLaneKinds ? test_in_lanes(records, reversed)
                                  : test_in_turn(records, reversed);
  }

  void test_in_turn(std::span<PairRecord*> records, ItemSet reversed) const {
    const ItemSet apart = clearly_apart(records, reversed);
    for_each_in(apart, [&](int item) { records[item]->take_none(store_, options_); });
    int count = 0;
    for_each_in(items_below(records.size()) & ~apart,
                [&](int item) { records[count++] = records[item]; });
    for (int item = -kLookAhead; item < count; ++item) {
      if (item + kLookAhead < count) fetch(*records[item + kLookAhead], store_);
      if (item >= 0) records[item]->test(store_, options_);
    }
  }

  /// The pairs that are parted by their last axis, or if they have none, by the line between their
  /// poses. No branch waits for a verdict.
  ItemSet clearly_apart(std::span<PairRecord*> records, ItemSet reversed) const {
    for (const PairRecord* record : records) {
      prefetch(store_.placed(record->indices().a).pose);
      prefetch(store_.placed(record->indices().b).pose);
    }
    ItemSet apart = 0;
    for (int item = 0; item < std::ssize(records); ++item) {
      const PairRecord& record = *records[item];
      const std::int32_t bodies[] = {record.indices().a, record.indices().b};
      const std::int32_t i = bodies[reversed >> item & 1];
      const std::int32_t j = bodies[~reversed >> item & 1];
      const AnyProxy<double>* const a = store_.shape(i).proxy;
      const AnyProxy<double>* const b = store_.shape(j).proxy;
      if (record.is_touching || a == nullptr || b == nullptr) continue;
      const PosedProxies<AnyProxy<double>, AnyProxy<double>> pair = {*a, store_.placed(i).pose, *b,
                                                                     store_.placed(j).pose};
      const Vec3<double> axes[] = {cast<double>(record.axis),
                                   pair.pose_b.position - pair.pose_a.position};
      const Vec3<double>& axis = axes[int{max_norm(record.axis) == 0}];
      apart |= ItemSet{is_apart_along<Lanes>(pair, options_.margin, axis)} << item;
    }
    return apart;
  }

  /// Even a lone pair goes through lanes, so that its result does not depend on which are due.
  void test_in_lanes(std::span<PairRecord*> records, ItemSet reversed) const {
    PosedBlock sides[2];
    for (int item = 0; item < std::ssize(records); ++item) {
      const auto put = [&](std::int32_t body, PosedBlock& side) {
        const PlacedBody placed = store_.placed(body);
        side.kind = store_.shape(body).lane_kind;
        side.proxies[item] = store_.shape(body).proxy;
        side.poses[item] = &placed.pose;
        prefetch(placed.pose);
      };
      put(records[item]->indices().a, sides[reversed >> item & 1]);
      put(records[item]->indices().b, sides[~reversed >> item & 1]);
    }
    for (PosedBlock& side : sides) {
      const std::span proxies(side.proxies, records.size());
      side.shares_proxy = std::cmp_equal(std::ranges::count(proxies, proxies[0]), proxies.size());
    }
    Scratch<Manifold<double>, kBlockSize> found;
    std::uninitialized_default_construct_n(found.items, records.size());
    const ItemSet all = items_below(records.size());
    const ItemSet undecided = lane_contact({sides[0], sides[1], all},
                                           {options_.margin, options_.max_contacts}, found.items);
    ItemSet touching = 0;
    for_each_in(all & ~undecided,
                [&](int item) { touching |= ItemSet{found[item].count > 0} << item; });
    for_each_in(touching, [&](int item) { fetch_manifold(*records[item]); });
    for_each_in(touching & reversed, [&](int item) { mirror(found[item]); });
    for_each_in(all & ~undecided & ~touching,
                [&](int item) { records[item]->take_none(store_, options_); });
    for_each_in(touching, [&](int item) { records[item]->take(found[item], store_, options_); });
    for_each_in(undecided, [&](int item) { records[item]->test(store_, options_); });
  }

  const BodyStore& store_;
  const WorldOptions& options_;
  /// Only these two are cleared, since a task may have very few pairs.
  ItemSet used_ = 0;
  std::uint8_t counts_[kGroups] = {};
  Scratch<Group, kGroups> groups_;
};

}  // namespace

void test_record(PairRecord& record, const BodyStore& store, const WorldOptions& options) {
  PairGroups groups(store, options);
  groups.add(record);
  groups.test_rest();
}

void refresh_records(std::span<PairRecord> records, std::span<const std::uint32_t> places,
                     const BodyStore& store, const WorldOptions& options, Executor* executor) {
  // Long runs fill the groups. A few pairs may be slow ones, and are spread more finely.
  const std::size_t grain =
      std::clamp<std::size_t>(places.size() / (places.size() < 4096 ? 64 : 16), 1, 1024);
  parallel_chunks(executor, places.size(), grain, [&](std::size_t begin, std::size_t end) {
    PairGroups groups(store, options);
    for (std::size_t i = begin; i < end; ++i) {
      if (options.reuse_distance > 0 && i + kLookAhead < end)
        fetch(records[places[i + kLookAhead]], store);
      PairRecord& record = records[places[i]];
      const bool is_kept = record.anchors && record.may_be_reused(store) &&
                           record.anchors->try_carry(store, record.indices(),
                                                     options.reuse_distance, record.manifolds);
      if (!is_kept) groups.add(record);
    }
    groups.test_rest();
  });
}

}  // namespace abut::detail
