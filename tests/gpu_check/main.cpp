// `record FILE SIZE SEED` writes the answers and times of every job.
// `compare FILE SIZE SEED` runs them again, and prints both times and the memory in use. It
// exits with 1 if answers differ.
#include "jobs.hpp"
#include "streams.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>

namespace abut::gpu_check {
namespace {

/// The best of several passes, up to about a second of them.
double milliseconds_of(const std::function<void()>& work) {
  double best = HUGE_VAL;
  double total = 0;
  for (int pass = 0; pass < 5 && total < 1000; ++pass) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    best = std::min(best, time.count());
    total += time.count();
  }
  return best;
}

struct Record {
  double time = 0;
  double time_with_transfers = 0;
  std::vector<double> answer;

  static Record of(const Job& job) {
    const auto whole = [&] {
      job.upload();
      job.run();
      job.download();
    };
    whole();  // sizes the buffers
    return {milliseconds_of(job.run), milliseconds_of(whole), job.answer()};
  }

  void write(std::ostream& out) const {
    const double head[] = {time, time_with_transfers, static_cast<double>(answer.size())};
    out.write(reinterpret_cast<const char*>(head), sizeof head);
    out.write(reinterpret_cast<const char*>(answer.data()), std::ssize(answer) * 8);
  }

  static Record read(std::istream& in) {
    double head[3];
    in.read(reinterpret_cast<char*>(head), sizeof head);
    Record record = {head[0], head[1], std::vector<double>(static_cast<std::size_t>(head[2]))};
    in.read(reinterpret_cast<char*>(record.answer.data()), std::ssize(record.answer) * 8);
    return record;
  }
};

/// `taken_before` is how much of the device's memory was not free before the first job.
bool compare(const Job& job, const Record& host, std::size_t taken_before) {
  const Record own = Record::of(job);
  const auto megabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / 1e6; };
  const bool agrees =
      !own.answer.empty() && std::ranges::equal(own.answer, host.answer, [&](double a, double b) {
        return std::abs(a - b) <= job.tolerance;
      });
  std::printf("| %s | %.3g | %.3g | %.3g | %.1f | %.0f | %.0f | %s |\n", job.name.c_str(),
              host.time, own.time, own.time_with_transfers, host.time / own.time,
              megabytes(cuda::memory_in_use()),
              megabytes(test::device_bytes_taken()) - megabytes(taken_before),
              agrees ? "same" : "DIFFERENT");
  std::fflush(stdout);
  return agrees;
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.size() != 4 || std::stoi(arguments[2]) < 1000)
    throw Error("the arguments are: record|compare FILE SIZE SEED, with a SIZE from 1000");
  detail::gpu::require_device();
  const bool records = arguments[0] == "record";
  std::fstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(arguments[1], std::ios::binary | (records ? std::ios::out : std::ios::in));
  if (!records)
    std::puts(
        "| Job | Host, ms | Device, ms | With transfers, ms | Ratio | Buffers, MB | With the "
        "driver's, MB | Answers |\n|---|---|---|---|---|---|---|---|");
  const cuda::Stream stream = test::non_blocking_stream();
  const std::size_t taken_before = test::device_bytes_taken();
  bool agrees = true;
  for_each_job(std::stoi(arguments[2]), std::stoi(arguments[3]), stream, [&](const Job& job) {
    if (records) return Record::of(job).write(file);
    agrees = compare(job, Record::read(file), taken_before) && agrees;
  });
  file.close();
  return agrees ? 0 : 1;
}

}  // namespace
}  // namespace abut::gpu_check

int main(int argc, char** argv) {
  try {
    return abut::gpu_check::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpu-check: %s\n", error.what());
    return 2;
  }
}
