// Lets an example write a page of its scene, into the folder that its command line names.
#pragma once

#include <abut/abut.hpp>

#include <filesystem>
#include <fstream>

namespace example {

/// Null means that no pages are written.
inline const char* page_folder = nullptr;

inline void write_page(const std::string& name, const abut::Shown& shown) {
  if (page_folder == nullptr) return;
  std::filesystem::create_directories(page_folder);
  std::ofstream(std::filesystem::path(page_folder) / (name + ".html"))
      << abut::show(shown, {.title = name});
}

}  // namespace example
