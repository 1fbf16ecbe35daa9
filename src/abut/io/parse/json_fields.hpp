#pragma once

#include <abut/math/vec3.hpp>

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

namespace abut::detail {

enum class RepeatedKeys : std::uint8_t { kRefuse, kAllow };

/// Parses JSON in any encoding, with comments. Errors name the line.
nlohmann::json parse_json(std::string bytes, RepeatedKeys repeats = RepeatedKeys::kRefuse);

/// The one of `known` that `word` may be a slip for, as ": did you mean ...?"; or else a list of
/// all.
std::string suggestion(std::string_view word, const std::vector<std::string_view>& known);

/// Reads the keys of a JSON object. Errors name the key, and unknown keys are errors too.
class JsonFields {
 public:
  /// `object` must outlive it. Keys are matched in any case.
  JsonFields(const nlohmann::json& object, const std::vector<std::string_view>& known);

  /// For an object whose other keys depend on this one. Null if it is absent.
  static const nlohmann::json* find(const nlohmann::json& object, std::string_view key);

  bool has(std::string_view key) const { return find(object_, key) != nullptr; }
  const nlohmann::json& value(std::string_view key) const;
  const nlohmann::json& list(std::string_view key) const;
  std::string text(std::string_view key) const;
  bool flag(std::string_view key) const;
  double number(std::string_view key) const;
  std::vector<double> numbers(std::string_view key, std::size_t count) const;
  Vec3<double> vector(std::string_view key) const;
  Vec3<double> vector(std::string_view key, const Vec3<double>& otherwise) const;
  /// With a `count` of 0, any number of them.
  std::vector<Vec3<double>> points(std::string_view key, std::size_t count) const;
  /// Rows of numbers that are all as long as the first, one after the other.
  std::vector<double> table(std::string_view key, std::size_t& columns) const;

 private:
  const nlohmann::json& object_;
};

}  // namespace abut::detail
