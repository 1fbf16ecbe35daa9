// The whole public interface.
#pragma once

#include <abut/broad/broad_phase.hpp>
#include <abut/bvh/bvh.hpp>
#include <abut/clash/check.hpp>
#include <abut/io/load.hpp>
#include <abut/mesh/bsp.hpp>
#include <abut/query/batch.hpp>
#include <abut/query/budget.hpp>
#include <abut/query/typed.hpp>
#include <abut/query/verbs.hpp>
#include <abut/robot/robot.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>
#include <abut/runtime/version.hpp>
#include <abut/shapes/validity.hpp>
#include <abut/world/world.hpp>
