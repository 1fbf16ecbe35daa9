// The public test data, and scratch files.
#pragma once

#include "npy.hpp"
#include "support/common.hpp"

#include <abut/io/parse/paths.hpp>

#include <nlohmann/json.hpp>

#include <map>

namespace abut::test {

using Path = std::filesystem::path;

/// $ABUT_DATA, or else the folder "shared" beside the checkout.
Path data_root();
inline Path data(const std::string& name) { return data_root() / "data" / detail::path_from(name); }

std::string read_text(const Path& path);
nlohmann::json read_json(const Path& path);

inline V to_vec(const nlohmann::json& list) { return {list.at(0), list.at(1), list.at(2)}; }

/// A folder that is removed afterwards.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  Path path(const std::string& name) const { return folder_ / detail::path_from(name); }
  Path write(const std::string& name, std::string_view bytes) const;

  Path write_zip(const std::string& name, const std::map<std::string, std::string>& entries) const;

 private:
  Path folder_;
};

}  // namespace abut::test

/// Skips only where the whole folder is absent. A missing file within it fails the test.
#define REQUIRE_DATA()                                     \
  if (!std::filesystem::exists(abut::test::data_root())) { \
    GTEST_SKIP() << "no public data: set ABUT_DATA";       \
  }

/// In a build without `library`, this checks that `action` says so, and ends the test.
#define REQUIRE_LIBRARY(is_present, library, action)   \
  if (!(is_present)) {                                 \
    EXPECT_REFUSED(action, "needs " library);          \
    GTEST_SKIP() << "this build has no " << (library); \
  }

#define REQUIRE_ASSIMP() \
  REQUIRE_LIBRARY(ABUT_HAS_ASSIMP, "Assimp", load_mesh(Scratch().write("a.dae", "<COLLADA/>")))
