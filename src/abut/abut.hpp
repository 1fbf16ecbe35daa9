// The whole public interface.
#pragma once

// <windows.h> makes macros of these names. They are set aside while abut is read.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <abut/broad/broad_phase.hpp>
#include <abut/bvh/bvh.hpp>
#include <abut/clash/check.hpp>
#include <abut/io/load.hpp>
#include <abut/io/show.hpp>
#include <abut/mesh/bsp.hpp>
#include <abut/query/batch.hpp>
#include <abut/query/budget.hpp>
#include <abut/query/typed.hpp>
#include <abut/query/verbs.hpp>
#include <abut/robot/robot.hpp>
#include <abut/runtime/cpu_check.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>
#include <abut/runtime/version.hpp>
#include <abut/shapes/validity.hpp>
#include <abut/world/world.hpp>

#pragma pop_macro("min")
#pragma pop_macro("max")
