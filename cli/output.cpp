#include "output.hpp"

#include <abut/io/parse/file.hpp>
#include <abut/io/read_model.hpp>

namespace abut::cli {
namespace {

/// `kind` is the name of the option, and of the extension that suits it.
void require_safe(const Request& request, const std::string& name, const std::string& kind) {
  if (name.empty()) return;
  const std::filesystem::path output = detail::path_from(name);
  std::vector<std::string> inputs = request.files;
  inputs.insert(inputs.end(), request.against.begin(), request.against.end());
  inputs.push_back(request.baseline);
  detail::naming_file(output, [&] {
    std::error_code unknown;
    for (const std::string& input : inputs) {
      if (std::filesystem::equivalent(detail::path_from(input), output, unknown))
        throw Error("it is an input, so --" + kind + " will not write over it");
    }
    // Scenes and glTF files read further files, and `--html *.stl` is an easy slip.
    if (detail::may_be_input(output) ||
        detail::may_be_input(std::filesystem::weakly_canonical(output, unknown))) {
      throw Error("it is named like a model or a report, so --" + kind +
                  " will not write to it: end its name in ." + kind);
    }
  });
}

void write_output(const std::string& name, const std::string& bytes) {
  const std::filesystem::path output = detail::path_from(name);
  if (!output.empty()) detail::naming_file(output, [&] { detail::write_file(output, bytes); });
}

}  // namespace

void require_safe_outputs(const Request& request) {
  require_safe(request, request.html, "html");
  require_safe(request, request.csv, "csv");
  const auto resolved = [](const std::string& name) {
    std::error_code unknown;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(detail::path_from(name)),
                                             unknown);
  };
  if (!request.html.empty() && !request.csv.empty() &&
      resolved(request.html) == resolved(request.csv))
    throw Error("--html and --csv name the same file");
}

void write_outputs(const Request& request, const Outcome& outcome) {
  write_output(request.html, outcome.page);
  write_output(request.csv, outcome.csv);
}

}  // namespace abut::cli
