// Errors, the version and executors.
#include "convert.hpp"

#include <cstdio>
#include <new>

namespace abut::c {
namespace {

/// Of a fixed size, so that keeping a message cannot fail, and no destructor outlives the library.
thread_local char last_error[1024];

class OwnExecutor final : public Executor {
 public:
  OwnExecutor(AbutRunTasks run_tasks, void* context) : run_tasks_(run_tasks), context_(context) {}

  void run(std::size_t count, FunctionRef<void(std::size_t)> task) override {
    const auto call_task = [](void* work, std::size_t index) {
      (*static_cast<decltype(task)*>(work))(index);
    };
    run_tasks_(context_, count, call_task, &task);
  }

 private:
  AbutRunTasks run_tasks_;
  void* context_;
};

AbutExecutor* to_handle(Executor* executor) { return reinterpret_cast<AbutExecutor*>(executor); }

}  // namespace

const char* const kCpuRefusal = cpu_refusal();

AbutStatus fail(AbutStatus status, const char* message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

AbutStatus fail_with_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return fail(ABUT_INVALID, error.what());
  } catch (const std::bad_alloc&) {
    return fail(ABUT_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(ABUT_FAILED, error.what());
  } catch (...) {
    return fail(ABUT_FAILED, "an exception of an unknown type was thrown");
  }
}

void refuse_null(const char* name) { throw Error(std::string(name) + " is null"); }

}  // namespace abut::c

using namespace abut;
using namespace abut::c;

const char* abut_last_error() { return last_error; }

const char* abut_version() { return version(); }

AbutStatus abut_make_thread_pool(int threads, AbutExecutor** executor) {
  return make_handle(executor, [&] { return to_handle(new ThreadPool(threads)); });
}

AbutStatus abut_make_executor(AbutRunTasks run, void* context, AbutExecutor** executor) {
  return make_handle(executor,
                     [&] { return to_handle(new OwnExecutor(required(run, "run"), context)); });
}

void abut_executor_destroy(AbutExecutor* executor) { delete from_c(executor); }
