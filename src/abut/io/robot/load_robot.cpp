#include <abut/io/parse/file.hpp>
#include <abut/io/robot/urdf.hpp>
#include <abut/robot/model/exclusions.hpp>

namespace abut {

Robot load_robot(const std::filesystem::path& urdf, const RobotFileOptions& options) {
  using namespace detail;
  const auto in_urdf = [&](const auto& work) {
    return naming_file(urdf, [&] {
      try {
        return work();
      } catch (const FileError&) {
        throw;
      } catch (const Error& error) {  // it may quote names as they are in the file
        throw Error(printable(error.what()));
      }
    });
  };
  RobotParts parts =
      in_urdf([&] { return read_urdf(read_file(urdf), urdf.parent_path(), options); });
  RobotOptions building = {.executor = options.executor};
  if (!options.srdf.empty()) {
    std::vector<LinkPair> pairs =
        naming_file(options.srdf, [&] { return read_srdf(read_file(options.srdf), parts.links); });
    std::ranges::move(rigid_pairs(parts.links, parts.joints), std::back_inserter(pairs));
    building.excluded = std::move(pairs);
  }
  return in_urdf([&] { return Robot(std::move(parts.links), std::move(parts.joints), building); });
}

}  // namespace abut
