#include <abut/runtime/huge_pages.hpp>
#include <abut/runtime/parallel.hpp>
#include <abut/runtime/radix_sort.hpp>

#include <span>
#include <utility>

namespace abut::detail {

void radix_sort(Buffer<std::uint64_t>& keys, int first_bit, int end_bit, Executor* executor) {
  constexpr int kMostDigitBits = 11;
  constexpr std::size_t kKeysPerTask = 1 << 16;
  const std::size_t bits = end_bit - first_bit;
  const auto width = static_cast<int>(chunk_count(bits, chunk_count(bits, kMostDigitBits)));
  const std::size_t digits = std::size_t{1} << width;
  const std::size_t chunks = chunk_count(keys.size(), kKeysPerTask);
  Buffer<std::uint64_t> sorted = large_buffer<std::uint64_t>(keys.size());
  std::vector<std::uint32_t> places(chunks * digits);

  for (int shift = first_bit; shift < end_bit; shift += width) {
    const std::uint64_t mask = (std::uint64_t{1} << std::min(width, end_bit - shift)) - 1;
    // Calls `use(key, place)` with each key, and its chunk's entry for its digit.
    const auto for_each_key = [&](const auto& use) {
      parallel_chunks(executor, keys.size(), kKeysPerTask, [&](std::size_t begin, std::size_t end) {
        std::uint32_t* const own = &places[begin / kKeysPerTask * digits];
        for (const std::uint64_t key : std::span(keys).subspan(begin, end - begin))
          use(key, own[key >> shift & mask]);
      });
    };
    std::ranges::fill(places, 0);
    for_each_key([](std::uint64_t /*key*/, std::uint32_t& count) { ++count; });
    std::uint32_t total = 0;
    for (std::size_t digit = 0; digit < digits; ++digit) {
      for (std::size_t chunk = 0; chunk < chunks; ++chunk)
        total += std::exchange(places[chunk * digits + digit], total);
    }
    for_each_key(
        [out = sorted.data()](std::uint64_t key, std::uint32_t& place) { out[place++] = key; });
    keys.swap(sorted);
  }
}

}  // namespace abut::detail
