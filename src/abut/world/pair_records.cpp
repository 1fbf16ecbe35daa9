#include <abut/world/pair_records.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// Following the list of one body costs about as much as this many bodies cost in a pass over all.
constexpr std::size_t kListCost = 24;
/// A merge fetches records from memory this far ahead.
constexpr int kMergeLookAhead = 16;

bool are_many(const IdSet& bodies, const BodyStore& store) {
  return bodies.ids().size() * kListCost > store.capacity();
}

BodyPair ids_of(const BodyStore& store, IndexPair pair) {
  return {store.traits(pair.a).id, store.traits(pair.b).id};
}

std::size_t count_changed(const BodyStore& store, std::span<const IndexPair> pairs) {
  return std::ranges::count_if(
      pairs, [&](IndexPair pair) { return store.boxes.changed().contains_either(pair); });
}

/// Unlike `reserve`, it leaves room to spare, so that growing by a little costs little.
template <class Vector>
void make_room(Vector& vector, std::size_t more) {
  if (vector.size() + more > vector.capacity()) vector.reserve(std::bit_ceil(vector.size() + more));
}

}  // namespace

bool PairRecords::renew(const BodyStore& store, std::span<const IndexPair> fresh,
                        std::vector<BodyPair>& parted) {
  const bool merges = are_many(store.boxes.changed(), store);
  const std::size_t out_of_place = records_.size() - sorted_count_ + dropped_count_;
  const bool compacts = out_of_place > (merges ? 0 : sorted_count_ / 2);
  if (compacts) compact();
  merges ? merge(store, fresh, parted) : amend(store, fresh, parted);
  return !merges && !compacts;
}

void PairRecords::merge(const BodyStore& store, std::span<const IndexPair> fresh,
                        std::vector<BodyPair>& parted) {
  const IdSet& changed = store.boxes.changed();
  const auto stays = [&](const PairRecord& old) { return !changed.contains_either(old.indices()); };
  // Counting takes a pass over all, so it waits until the limit is in sight.
  std::size_t most = records_.size() + fresh.size();
  if (most > limits::kBodyPairs)
    most = std::ranges::count_if(records_, stays) + count_changed(store, fresh);
  if (most > limits::kBodyPairs) refuse_pair_count(limits::kBodyPairs);
  // With this memory in hand, nothing below can throw. It allows for the fresh pairs to grow old.
  if (most > merged_.capacity()) merged_.reserve(std::max(most, 2 * fresh.size()) * 5 / 4);
  make_room(parted, records_.size());

  auto old = records_.begin();
  const auto pass_old = [&] {
    if (stays(*old)) {
      merged_.push_back(std::move(*old));
    } else if (old->was_touching) {
      parted.push_back(old->bodies);
    }
    ++old;
  };
  for (const IndexPair pair : fresh) {
    if (!changed.contains_either(pair)) continue;
    if (records_.end() - old > kMergeLookAhead) prefetch(old[kMergeLookAhead]);
    if (merged_.capacity() - merged_.size() > kMergeLookAhead)
      prefetch_line<true>(merged_.data() + merged_.size() + kMergeLookAhead);
    while (old != records_.end() && old->indices() < pair) pass_old();
    const BodyPair bodies = ids_of(store, pair);
    if (old != records_.end() && old->bodies == bodies) {
      merged_.push_back(std::move(*old++));
    } else {
      merged_.push_back({bodies});
    }
  }
  while (old != records_.end()) pass_old();
  records_.swap(merged_);
  merged_.clear();
  sorted_count_ = records_.size();
  unlink_all();
}

void PairRecords::amend(const BodyStore& store, std::span<const IndexPair> fresh,
                        std::vector<BodyPair>& parted) {
  const IdSet& changed = store.boxes.changed();
  find(store, changed, old_places_);
  std::ranges::sort(old_places_, std::less(),
                    [&](std::uint32_t place) { return records_[place].indices(); });
  const std::size_t renewed = count_changed(store, fresh);
  if (records_.size() - dropped_count_ - old_places_.size() + renewed > limits::kBodyPairs)
    refuse_pair_count(limits::kBodyPairs);
  // With this memory in hand, nothing below can throw.
  make_room(records_, renewed);
  make_room(parted, old_places_.size());

  auto old = old_places_.begin();
  const auto drop_old = [&] {
    PairRecord& record = records_[*old++];
    if (record.was_touching) parted.push_back(record.bodies);
    record = {.bodies = record.bodies, .is_dropped = true};
    ++dropped_count_;
  };
  for (const IndexPair pair : fresh) {
    if (!changed.contains_either(pair)) continue;
    while (old != old_places_.end() && records_[*old].indices() < pair) drop_old();
    const BodyPair bodies = ids_of(store, pair);
    if (old != old_places_.end() && records_[*old].bodies == bodies) {
      ++old;
    } else {
      records_.push_back({bodies});
    }
  }
  while (old != old_places_.end()) drop_old();
}

void PairRecords::find(const BodyStore& store, const IdSet& bodies, Buffer<std::uint32_t>& places) {
  places.clear();
  if (bodies.ids().empty()) return;
  if (are_many(bodies, store)) {
    places.resize(records_.size());
    std::size_t count = 0;
    for (std::uint32_t place = 0; place < records_.size(); ++place) {
      const PairRecord& record = records_[place];
      places[count] = place;
      count += both(!record.is_dropped, bodies.contains_either(record.indices())) ? 1 : 0;
    }
    return places.resize(count);
  }
  link(store.capacity());
  for (const std::int32_t body : bodies.ids()) {
    for (std::uint32_t* entry = &heads_[body]; *entry != kNoPlace;) {
      const PairRecord& record = records_[*entry];
      const std::int32_t first = record.indices().a;
      std::uint32_t& next = body == first ? links_[*entry].of_a : links_[*entry].of_b;
      if (record.is_dropped) {
        *entry = next;
        continue;
      }
      // If both bodies are listed, the first gives the record.
      if (body == first || !bodies.contains(first)) places.push_back(*entry);
      entry = &next;
    }
  }
}

void PairRecords::compact() {
  const auto is_before = [](const PairRecord& x, const PairRecord& y) {
    return x.indices() < y.indices();
  };
  const auto is_dropped = [](const PairRecord& record) { return record.is_dropped; };
  const std::ptrdiff_t sorted =
      std::ranges::count(all().first(sorted_count_), false, &PairRecord::is_dropped);
  std::erase_if(records_, is_dropped);
  std::sort(records_.begin() + sorted, records_.end(), is_before);
  std::inplace_merge(records_.begin(), records_.begin() + sorted, records_.end(), is_before);
  sorted_count_ = records_.size();
  dropped_count_ = 0;
  unlink_all();
}

void PairRecords::link(std::size_t body_count) {
  heads_.resize(body_count, kNoPlace);
  make_room(links_, records_.size() - links_.size());
  for (auto place = static_cast<std::uint32_t>(links_.size()); place < records_.size(); ++place) {
    const auto [a, b] = records_[place].indices();
    links_.push_back({std::exchange(heads_[a], place), std::exchange(heads_[b], place)});
  }
}

void PairRecords::unlink_all() {
  heads_.clear();
  links_.clear();
}

void PairRecords::restore(std::vector<PairRecord> records) {
  records_ = std::move(records);
  sorted_count_ = records_.size();
}

}  // namespace abut::detail
