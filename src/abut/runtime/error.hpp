#pragma once

#include <stdexcept>

namespace abut {

/// The error for input that abut refuses. The message is one line that names the value and the
/// cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The error for a file that cannot be opened, read or written. One whose content is wrong gives a
/// plain `Error`.
class FileError : public Error {
 public:
  using Error::Error;
};

}  // namespace abut
