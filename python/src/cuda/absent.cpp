// What a build without CUDA has in place of the rest of this folder.
#include "cuda/verbs.hpp"
#include "module.hpp"

#include <abut/cuda/device.hpp>

namespace abut::python {
namespace {

[[noreturn]] void refuse_cuda() {
  throw cuda::DeviceError(
      "abut was built without CUDA: install it with pip's option -C cmake.define.ABUT_CUDA=ON");
}

}  // namespace

nanobind::object on_gpu(const GpuRequest& /*request*/, nanobind::handle /*a*/,
                        nanobind::handle /*b*/, Threads /*threads*/, nanobind::handle /*stream*/) {
  refuse_cuda();
}

void bind_cuda(nanobind::module_& module) {
  module.def("cuda_available", [] { return false; }, kCudaAvailableDoc);
  module.def("_cuda", refuse_cuda);
}

}  // namespace abut::python
