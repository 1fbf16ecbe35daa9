// Runs a world on a thread pool of the caller's, as an engine would with its job system.
#include <abut/abut.hpp>

#include <atomic>
#include <barrier>
#include <iostream>
#include <thread>

namespace {

/// Its threads wait between jobs. One job runs at a time.
class JobSystem final : public abut::Executor {
 public:
  explicit JobSystem(int threads) : gate_(threads) {
    for (int helper = 1; helper < threads; ++helper) {
      helpers_.emplace_back([this] {
        while (gate_.arrive_and_wait(), task_ != nullptr) work();
      });
    }
  }

  ~JobSystem() override {
    task_ = nullptr;
    gate_.arrive_and_wait();
  }

  void run(std::size_t count, abut::FunctionRef<void(std::size_t)> task) override {
    task_ = &task;
    count_ = count;
    next_ = 0;
    gate_.arrive_and_wait();
    work();
  }

 private:
  void work() {
    for (std::size_t index = next_++; index < count_; index = next_++) (*task_)(index);
    gate_.arrive_and_wait();
  }

  std::barrier<> gate_;
  const abut::FunctionRef<void(std::size_t)>* task_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace

int main() {
  JobSystem jobs(3);
  abut::World world;
  const abut::Shape ball = abut::Sphere<double>{.radius = 0.6};
  abut::BodyId last;
  for (int i = 0; i < 100; ++i)
    last = world.add({.shape = ball, .pose = {.position = {1.0 * i, 0, 0}}});

  world.update({.executor = &jobs});
  std::cout << "on 3 threads: " << world.began().size() << " contacts began\n";

  world.move(last, {.position = {200, 0, 0}});
  world.update({.executor = &jobs});
  std::cout << "after the move: " << world.ended().size() << " ended\n";
}
