#include <abut/runtime/lazy.hpp>
#include <abut/world/contact_lists.hpp>

#include <algorithm>

namespace abut::detail {
namespace {

/// An edit costs about as much as this many records cost in a rebuild.
constexpr std::size_t kEditCost = 16;

auto contact_key(const BodyContact& contact) { return listing_key({contact.a, contact.b}); }

BodyContact contact_of(const PairRecord& record) {
  return {record.bodies.a, record.bodies.b, record.manifolds};
}

/// Sorts what is often one or two sorted runs already.
template <class T, class Key>
void sort_runs(std::vector<T>& items, const Key& key) {
  const auto rest = std::ranges::is_sorted_until(items, {}, key);
  if (!std::ranges::is_sorted(rest, items.end(), {}, key))
    std::ranges::sort(rest, items.end(), {}, key);
  std::ranges::inplace_merge(items, rest, {}, key);
}

/// Takes the pairs that two sorted lists have in common out of both.
void erase_common(std::vector<BodyPair>& first, std::vector<BodyPair>& second) {
  auto other = second.begin();
  for (BodyPair& pair : first) {
    while (other != second.end() && listing_key(*other) < listing_key(pair)) ++other;
    if (other != second.end() && *other == pair) pair = *other++ = {};
  }
  std::erase(first, BodyPair{});
  std::erase(second, BodyPair{});
}

/// Runs `work` in the first thread that finds `is_done` false.
template <class Work>
void run_once(std::atomic<bool>& is_done, std::atomic<int>& owner, const Work& work) {
  if (is_done.load(std::memory_order_acquire)) return;
  run_alone(owner, [&] {
    if (!is_done) work();
    is_done = true;
  });
}

}  // namespace

void ContactLists::report(PairRecords& records, std::span<const std::uint32_t> places,
                          std::vector<BodyPair>& parted) {
  if (!began_.empty()) persisted_are_current_ = false;
  began_.clear();
  ended_.assign(parted.begin(), parted.end());
  const auto note = [&](const Edit& edit) {
    must_rebuild_ = must_rebuild_ || edits_.size() * kEditCost > records.all().size();
    if (!must_rebuild_) edits_.push_back(edit);
  };
  for (const BodyPair pair : parted) note({pair, {}});

  // Records are marked as reported only once nothing can throw any more.
  began_.reserve(places.size());
  ended_.reserve(parted.size() + places.size());
  if (!must_rebuild_) edits_.reserve(std::bit_ceil(edits_.size() + places.size()));
  parted.clear();
  for (const std::uint32_t place : places) {
    PairRecord& record = records.all()[place];
    record.is_fresh = false;
    const bool has_event = record.is_touching != record.was_touching;
    if (!has_event && !record.has_new_span) continue;
    if (has_event) (record.is_touching ? began_ : ended_).push_back(record.bodies);
    note({record.bodies, record.is_touching ? std::optional(place) : std::nullopt});
    record.was_touching = record.is_touching;
    record.has_new_span = false;
  }
  sort_runs(began_, listing_key);
  sort_runs(ended_, listing_key);
  // After an update that threw, a pair can have lost its record and gained a new one.
  erase_common(began_, ended_);

  if (must_rebuild_ || !edits_.empty()) contacts_are_current_ = false;
  if (must_rebuild_ || !began_.empty() || !ended_.empty()) persisted_are_current_ = false;
}

void ContactLists::clear() {
  contacts_.clear();
  for (std::vector<BodyPair>* const events : {&began_, &persisted_, &ended_}) events->clear();
  must_rebuild_ = true;
  contacts_are_current_ = persisted_are_current_ = true;
}

std::span<const BodyContact> ContactLists::contacts(const PairRecords& records) const {
  run_once(contacts_are_current_, owner_, [&] {
    // Edits that throw leave the array half changed, so the next call starts again.
    std::exchange(must_rebuild_, true) ? rebuild_contacts(records) : edit_contacts(records);
    must_rebuild_ = false;
    edits_.clear();
  });
  return contacts_;
}

std::span<const BodyPair> ContactLists::persisted(const PairRecords& records) const {
  const std::span<const BodyContact> all = contacts(records);
  run_once(persisted_are_current_, owner_, [&] {
    persisted_.clear();
    auto next_begun = began_.begin();
    for (const BodyContact& contact : all) {
      const BodyPair pair = {contact.a, contact.b};
      if (next_begun != began_.end() && *next_begun == pair) {
        ++next_begun;
      } else {
        persisted_.push_back(pair);
      }
    }
  });
  return persisted_;
}

void ContactLists::rebuild_contacts(const PairRecords& records) const {
  contacts_.clear();
  for (const PairRecord& record : records.all()) {
    if (record.is_touching) contacts_.push_back(contact_of(record));
  }
  if (records.sorted_count() < records.all().size()) sort_runs(contacts_, contact_key);
}

void ContactLists::edit_contacts(const PairRecords& records) const {
  std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return listing_key(edit.bodies); });
  // The contacts before `copied` are in `spare_`. Nothing is copied until a pair comes or goes.
  spare_.clear();
  auto copied = contacts_.begin();
  bool is_copying = false;
  for (auto edit = edits_.begin(); edit != edits_.end(); ++edit) {
    const auto& [bodies, place] = *edit;
    if (edit + 1 != edits_.end() && edit[1].bodies == bodies) continue;
    const auto at =
        std::ranges::lower_bound(copied, contacts_.end(), listing_key(bodies), {}, contact_key);
    const bool is_listed = at != contacts_.end() && BodyPair{at->a, at->b} == bodies;
    if (is_listed && place) {
      *at = contact_of(records.all()[*place]);
    } else if (is_listed || place) {
      spare_.insert(spare_.end(), copied, at);
      if (place) spare_.push_back(contact_of(records.all()[*place]));
      copied = is_listed ? at + 1 : at;
      is_copying = true;
    }
  }
  if (!is_copying) return;
  spare_.insert(spare_.end(), copied, contacts_.end());
  contacts_.swap(spare_);
}

}  // namespace abut::detail
