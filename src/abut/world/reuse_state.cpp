#include <abut/world/reuse_state.hpp>

#include <algorithm>
#include <bit>

namespace abut::detail {
namespace {

void require_sound(bool holds) {
  if (!holds) throw Error("the stored world is damaged: its contacts do not match its bodies");
}

struct Writer {
  std::vector<std::uint64_t> words;

  void field(double value) { words.push_back(std::bit_cast<std::uint64_t>(value)); }
  void field(std::integral auto value) { words.push_back(static_cast<std::uint64_t>(value)); }
  void size(const auto& list) { field(list.size()); }
};

struct Reader {
  std::span<const std::uint64_t> words;

  std::uint64_t next() {
    require_sound(!words.empty());
    return std::exchange(words, words.subspan(1))[0];
  }
  void field(double& value) { value = std::bit_cast<double>(next()); }
  template <std::integral T>
  void field(T& value) {
    value = static_cast<T>(next());
  }
  void size(auto& list) {
    const std::uint64_t count = next();
    require_sound(count <= words.size());
    list.resize(count);
  }
};

void transfer_vectors(auto& stream, auto&... vectors) {
  ((stream.field(vectors.x), stream.field(vectors.y), stream.field(vectors.z)), ...);
}

/// Writes or reads a record. Its anchors give the positions, depths and normals again.
void transfer_record(auto& stream, auto& record) {
  const auto transfer = [&](auto&... values) { (stream.field(values), ...); };
  transfer(record.bodies.a.value, record.bodies.b.value, record.is_touching, record.joined);
  auto& [position, rotation] = record.anchors->relative;
  transfer_vectors(stream, position, rotation.x, rotation.y, rotation.z);
  stream.size(record.manifolds);
  std::size_t point_count = 0;
  for (auto& each : record.manifolds) {
    transfer(each.count, each.triangle_a, each.triangle_b, each.child_a, each.child_b);
    require_sound(each.count >= 0 && each.count <= kMaxContacts);
    for (auto& contact : std::span(each.contacts, each.count)) transfer(contact.id);
    point_count += 1 + 2 * each.count;
  }
  stream.size(record.anchors->points);
  require_sound(record.anchors->points.size() == point_count);
  for (auto& point : record.anchors->points) transfer_vectors(stream, point);
}

}  // namespace

std::vector<std::uint64_t> pack_reuse_state(const BodyStore& store,
                                            std::span<const PairRecord> records) {
  Writer writer;
  for (const Aabb<double>& box : store.boxes.boxes()) transfer_vectors(writer, box.min, box.max);
  for (const PairRecord& record : records) {
    if (!record.may_be_reused(store)) continue;
    transfer_record(writer, record);
    writer.field(record.is_carried() || either_has_moved(store, record.indices()));
  }
  return std::move(writer.words);
}

std::vector<PairRecord> unpack_reuse_state(std::span<const std::uint64_t> words,
                                           const WorldOptions& options, BodyStore& store) {
  std::vector<PairRecord> records;
  if (words.empty()) return records;
  require_sound(options.reuse_distance > 0);
  Reader reader = {words};
  for (std::int32_t index = 0; std::cmp_less(index, store.capacity()); ++index) {
    Aabb<double> box;
    transfer_vectors(reader, box.min, box.max);
    if (store.is_present(index)) store.resume(index, box);
  }
  while (!reader.words.empty()) {
    PairRecord& record = records.emplace_back();
    record.anchors = std::make_unique<ContactAnchors>();
    transfer_record(reader, record);
    reader.field(record.anchors->is_carried);
    const auto [a, b] = record.bodies;
    require_sound(a < b && store.contains(a) && store.contains(b));
  }
  std::ranges::sort(records, {}, &PairRecord::bodies);
  require_sound(std::ranges::adjacent_find(records, {}, &PairRecord::bodies) == records.end());
  return records;
}

}  // namespace abut::detail
