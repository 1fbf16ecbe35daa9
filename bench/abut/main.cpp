#include "driver.hpp"

int main(int argc, char** argv) {
  return bench::run_driver(argc, argv, "abut",
                           {{"broad", driver::broad},
                            {"world", driver::world},
                            {"cloth", driver::cloth},
                            {"steps", driver::steps},
                            {"barrier", driver::barrier},
                            {"choices", driver::coherence},
                            {"convex", driver::convex},
                            {"mesh", driver::mesh},
                            {"resting", driver::resting},
                            {"holes", driver::holes},
                            {"rays", driver::rays},
                            {"scene", driver::scene},
                            {"field", driver::field},
                            {"cloud", driver::cloud},
                            {"points", driver::points}});
}
