// The GPU back end. Link `abut::cuda`. These headers need no CUDA compiler.
//
// Each object queues its work on its stream, behind whatever is there, and keeps its buffers
// between calls. A call has finished on return, so any stream may then read its results. An object
// belongs to the device that was current when it was made. Use it from one thread at a time. One
// that was moved from may only be assigned to or destroyed.
#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/deformable.hpp>
#include <abut/cuda/narrow_phase.hpp>
#include <abut/cuda/scene.hpp>
