#include <abut/query/contacts/composite_contacts.hpp>
#include <abut/query/dispatch/convex_table.hpp>
#include <abut/world/contact_table.hpp>

#include <algorithm>
#include <numeric>

namespace abut::detail {
namespace {

/// The data of a pair is fetched from memory this many tests before its own.
constexpr std::size_t kLookAhead = 3;

/// Two stable counting sorts: by `b`, then by `a`. It leaves `spare` with no meaning.
void sort_pairs(Buffer<IndexPair>& pairs, std::size_t index_count, Buffer<IndexPair>& spare,
                std::vector<std::uint32_t>& starts) {
  if (pairs.size() * 16 < index_count) return std::sort(pairs.begin(), pairs.end());
  spare.clear();
  spare.resize(pairs.size());
  for (const auto key : {&IndexPair::b, &IndexPair::a}) {
    starts.assign(index_count + 1, 0);
    for (const IndexPair& pair : pairs) ++starts[pair.*key + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const IndexPair& pair : pairs) spare[starts[pair.*key]++] = pair;
    pairs.swap(spare);
  }
}

}  // namespace

void ContactTable::update(BodyStore& store, const WorldOptions& options, Executor* executor) {
  if (is_reported_ && store.boxes.changed().ids().empty() && began.empty() && ended.empty()) return;
  is_reported_ = false;
  contacts.clear();
  for (std::vector<BodyPair>* const events : {&began, &persisted, &ended}) events->clear();
  if (!store.boxes.changed().ids().empty()) {
    find_candidates(store, executor);
    merge_candidates(store);
    const std::size_t grain = std::clamp<std::size_t>(due_.size() / 64, 1, 256);
    parallel_chunks(executor, due_.size(), grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (i + kLookAhead < end) fetch(records_[due_[i + kLookAhead]], store);
        test(records_[due_[i]], store, options);
      }
    });
    if (options.reduce) join_static_bodies(store, options, executor);
  }
  report();
  store.boxes.settle();
  is_reported_ = true;
}

void ContactTable::find_candidates(BodyStore& store, Executor* executor) {
  const auto filter = [&](std::span<IndexPair> pairs) { return store.keep_colliding(pairs); };
  const PairRequest request = {filter, limits::kBodyPairs, executor};
  fresh_.clear();
  if (store.boxes.is_churning() || !store.boxes.find_changed(request, fresh_))
    store.boxes.find_all(request, fresh_);
  sort_pairs(fresh_, store.capacity(), found_, starts_);
}

void ContactTable::merge_candidates(const BodyStore& store) {
  const IdSet& changed = store.boxes.changed();
  const auto has_changed = [&](IndexPair pair) { return changed.contains_either(pair); };
  const std::size_t kept = std::ranges::count_if(
      records_, [&](const Record& record) { return !has_changed(record.indices()); });
  const std::size_t renewed = std::ranges::count_if(fresh_, has_changed);
  if (kept + renewed > limits::kBodyPairs) refuse_pair_count(limits::kBodyPairs);
  // With this memory in hand, nothing below can throw.
  merged_.clear();
  merged_.reserve(std::bit_ceil(kept + renewed));
  due_.clear();
  due_.reserve(renewed);
  parted_.reserve(parted_.size() + records_.size() - kept);

  auto old = records_.begin();
  const auto pass_old = [&] {
    if (!has_changed(old->indices())) {
      merged_.push_back(std::move(*old));
    } else if (old->was_touching) {
      parted_.push_back(old->bodies);
    }
    ++old;
  };
  for (const IndexPair pair : fresh_) {
    if (!has_changed(pair)) continue;
    while (old != records_.end() && old->indices() < pair) pass_old();
    const BodyPair bodies = {store.traits(pair.a).id, store.traits(pair.b).id};
    due_.push_back(static_cast<std::uint32_t>(merged_.size()));
    merged_.push_back(old != records_.end() && old->bodies == bodies ? std::move(*old++)
                                                                     : Record{bodies});
  }
  while (old != records_.end()) pass_old();
  records_.swap(merged_);
  merged_.clear();
}

// GCC drops a call that only prefetches, unless it is inlined.
ABUT_INLINE void ContactTable::fetch(const Record& record, const BodyStore& store) {
  prefetch(store.placed(record.indices().b));
  prefetch(store.traits(record.indices().b));
  if (record.cache) prefetch(*record.cache);
  if (!record.manifolds.empty()) {
    __builtin_prefetch(&record.manifolds[0].normal);
    __builtin_prefetch(&record.manifolds[0].child_b);
  }
}

void ContactTable::test(Record& record, const BodyStore& store, const WorldOptions& options) {
  const auto [i, j] = record.indices();
  const ShapeRef a = store.placed(i).ref();
  const ShapeRef b = store.placed(j).ref();
  const BodyTraits& first = store.traits(i);
  const BodyTraits& second = store.traits(j);
  record.joined = 1;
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
    record.manifolds =
        sorted_contacts(a, b, {{options.margin, options.max_contacts}, options.reduce});
    record.is_touching = !record.manifolds.empty() || pair_intersects(a, b, {options.margin});
  }
}

void ContactTable::join_static_bodies(const BodyStore& store, const WorldOptions& options,
                                      Executor* executor) {
  std::vector<IndexPair> resting;
  for (std::int32_t index = 0; index < std::ssize(records_); ++index) {
    if (!records_[index].is_touching) continue;
    auto [ground, body] = records_[index].indices();
    if (!store.traits(ground).is_static) std::swap(ground, body);
    if (store.traits(ground).is_static && !store.traits(ground).has_line &&
        !store.traits(body).is_unbounded)
      resting.push_back({body, index});
  }
  std::sort(resting.begin(), resting.end());

  // A record that was just tested, or whose group has changed in size, is out of date.
  std::vector<std::span<const IndexPair>> groups;
  for (auto first = resting.begin(); first != resting.end();) {
    const std::span<const IndexPair> group(
        first, std::ranges::upper_bound(first, resting.end(), first->a, {}, &IndexPair::a));
    const auto is_stale = [&](IndexPair entry) { return records_[entry.b].joined != group.size(); };
    if (std::ranges::any_of(group, is_stale)) groups.push_back(group);
    first += std::ssize(group);
  }
  parallel_each(executor, groups.size(), 8,
                [&](std::size_t k) { test_jointly(groups[k], store, options); });
}

void ContactTable::test_jointly(std::span<const IndexPair> group, const BodyStore& store,
                                const WorldOptions& options) {
  if (group.size() == 1) return test(records_[group[0].b], store, options);
  const std::int32_t body = group[0].a;
  std::vector<ShapeRef> grounds;
  grounds.reserve(group.size());
  for (const IndexPair entry : group) {
    const auto [i, j] = records_[entry.b].indices();
    grounds.push_back(store.placed(i == body ? j : i).ref());
  }
  std::vector<Manifolds> found = joint_contacts(grounds, store.placed(body).ref(),
                                                {{options.margin, options.max_contacts}, true});
  for (std::size_t k = 0; k < group.size(); ++k) {
    Record& record = records_[group[k].b];
    if (record.indices().a == body) {
      for (Manifold<double>& manifold : found[k]) mirror(manifold);
    }
    sort_by_pieces(found[k]);
    record.manifolds = std::move(found[k]);
    record.joined = static_cast<std::uint32_t>(group.size());
  }
}

void ContactTable::report() {
  // After an update that threw, a pair can have lost its record and gained a new one.
  const auto by_index = [](BodyPair pair) {
    return std::tuple(index_of(pair.a), index_of(pair.b), pair);
  };
  std::ranges::sort(parted_, {}, by_index);
  const std::size_t touching = std::ranges::count(records_, true, &Record::is_touching);
  contacts.reserve(touching);
  began.reserve(touching);
  persisted.reserve(touching);
  ended.reserve(parted_.size() + std::ranges::count(records_, true, &Record::was_touching));

  auto parted = parted_.begin();
  for (Record& record : records_) {
    if (!record.is_touching && !record.was_touching) continue;
    while (parted != parted_.end() && by_index(*parted) < by_index(record.bodies))
      ended.push_back(*parted++);
    if (parted != parted_.end() && *parted == record.bodies) {
      record.was_touching = true;
      ++parted;
    }
    (!record.is_touching   ? ended
     : record.was_touching ? persisted
                           : began)
        .push_back(record.bodies);
    if (record.is_touching)
      contacts.push_back({record.bodies.a, record.bodies.b, record.manifolds});
    record.was_touching = record.is_touching;
  }
  ended.insert(ended.end(), parted, parted_.end());
  parted_.clear();
}

std::vector<BodyPair> ContactTable::reported() const {
  std::vector<BodyPair> pairs = parted_;
  for (const Record& record : records_) {
    if (record.was_touching) pairs.push_back(record.bodies);
  }
  std::ranges::sort(pairs);
  return pairs;
}

void ContactTable::restore(std::span<const BodyPair> pairs) {
  parted_.assign(pairs.begin(), pairs.end());
  is_reported_ = false;
}

}  // namespace abut::detail
