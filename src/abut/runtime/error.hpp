#pragma once

#include <stdexcept>

namespace abut {

/// Input that abut refuses. The message is one line that names the value and the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file that cannot be opened, read or written. One whose content is wrong gives a plain `Error`.
class FileError : public Error {
 public:
  using Error::Error;
};

}  // namespace abut
