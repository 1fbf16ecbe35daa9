// The GPU back end. Link `abut::cuda`. These headers need no CUDA compiler.
//
// Each object works on the stream that it was made with, and keeps its buffers between calls. A
// call waits for that stream where it needs a count or a check of its input. Use an object from one
// thread at a time. One that was moved from may only be assigned to or destroyed.
#pragma once

#include <abut/cuda/broad_phase.hpp>
#include <abut/cuda/deformable.hpp>
#include <abut/cuda/narrow_phase.hpp>
#include <abut/cuda/scene.hpp>
