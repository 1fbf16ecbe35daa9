#pragma once

#include "world/world.hpp"

#include <abut/robot/robot.hpp>

namespace abut::python {

void bind_robot_queries(nb::class_<Robot>& type);

}  // namespace abut::python
