// Loads an assembly and asks about two of its parts.
#include <abut/abut.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  const std::vector<abut::Part> parts = abut::load_parts(argc > 1 ? argv[1] : "examples/pump.obj");
  const auto& housing = parts.at(1).shape;
  const auto& cover = parts.at(2).shape;
  std::cout << "gap: " << abut::distance(housing, cover).distance << '\n';

  const abut::Pose<double> lowered = {.position = {0, 0, -1}};
  std::cout << "lowered by 1, it hits: " << std::boolalpha
            << abut::intersects(housing, abut::at(cover, lowered)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
