#include <abut/io/formats/cad.hpp>

namespace abut::detail {

CadReader cad_reader = [](const std::filesystem::path& /*path*/, CadFormat format,
                          std::optional<double> /*deflection*/) -> Model {
  refuse_without_extra(format);
};

void refuse_without_extra(CadFormat format) {
  const std::string name = format == CadFormat::kStep ? "STEP" : "IFC";
  throw Error(name +
              " is read by the Python package and the abut command that comes with it, with an "
              "extra: pip install \"abut[" +
              lower_case(name) + "]\"");
}

}  // namespace abut::detail
