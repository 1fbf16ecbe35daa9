#include "driver.hpp"

int main(int argc, char** argv) {
  return bench::run_driver(argc, argv, "abut",
                           {{"convex", driver::convex},
                            {"mesh", driver::mesh},
                            {"rays", driver::rays},
                            {"points", driver::points}});
}
