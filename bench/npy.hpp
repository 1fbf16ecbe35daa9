#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

// Reads a C-ordered .npy file (version 1) as records of type T; `dtype` is e.g. "<f4".
template <class T>
std::vector<T> load_npy(const std::filesystem::path& path, const char* dtype,
                        size_t* rows = nullptr) {
  std::ifstream in(path, std::ios::binary | std::ios::ate);
  const std::streamsize size = in.tellg();
  unsigned char start[10];
  if (!in.seekg(0).read(reinterpret_cast<char*>(start), sizeof start)) {
    throw std::runtime_error("cannot read " + path.string());
  }
  std::string header(start[8] + 256 * start[9], ' ');
  in.read(header.data(), std::ssize(header));
  const std::streamsize bytes = size - in.tellg();
  if (!in || header.find(dtype) == std::string::npos || header.find("False") == std::string::npos ||
      bytes % sizeof(T) != 0) {
    throw std::runtime_error("unexpected layout in " + path.string());
  }
  if (rows != nullptr) *rows = std::stoul(header.substr(header.find('(') + 1));
  std::vector<T> data(bytes / sizeof(T));
  in.read(reinterpret_cast<char*>(data.data()), bytes);
  return data;
}

// Replaces the records of a .npy file with as many others.
template <class T>
void overwrite_npy(const std::string& path, const std::vector<T>& data) {
  const auto bytes = static_cast<std::streamsize>(data.size() * sizeof(T));
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
  file.seekp(-bytes, std::ios::end).write(reinterpret_cast<const char*>(data.data()), bytes);
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace bench
