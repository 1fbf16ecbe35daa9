#include <abut/io/model.hpp>
#include <abut/io/parse/json_fields.hpp>
#include <abut/io/parse/text.hpp>
#include <abut/runtime/error.hpp>
#include <abut/runtime/limits.hpp>

#include <nlohmann/json.hpp>

#include <numeric>
#include <set>

namespace abut::detail {
namespace {

using nlohmann::json;

/// Levenshtein's.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

[[noreturn]] void wrong_value(std::string_view key, const std::string& wanted, const json& found) {
  const std::string shown = found.is_string() ? "the text " + in_quotes(found.get<std::string>())
                                              : in_quotes(found.dump());
  throw Error(in_quotes(key) + " must be " + wanted + ", but is " + shown);
}

std::vector<double> numbers_in(const json& list, std::string_view key, std::size_t count) {
  const auto is_number = [](const json& item) { return item.is_number(); };
  if (!list.is_array() || list.size() != count ||
      !std::all_of(list.begin(), list.end(), is_number)) {
    wrong_value(key, "a list of " + std::to_string(count) + " numbers", list);
  }
  return list.get<std::vector<double>>();
}

/// A pass of its own, since a parser's callback takes quadratic time on a long list of objects.
class StructureCheck : public json::json_sax_t {
 public:
  explicit StructureCheck(RepeatedKeys repeats) : repeats_(repeats) {}

  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    require_nesting(keys_.size(), "its values");
    return true;
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }

  bool key(std::string& name) override {
    if (repeats_ == RepeatedKeys::kAllow || keys_.back().insert(lower_case(name)).second)
      return true;
    throw Error("the key " + in_quotes(name) + " comes twice in one object");
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(json::binary_t& /*value*/) override { return true; }
  bool parse_error(std::size_t /*place*/, const std::string& /*token*/,
                   const json::exception& /*error*/) override {
    return false;
  }

 private:
  RepeatedKeys repeats_;
  std::vector<std::set<std::string>> keys_;
};

std::vector<double> rows_in(const json& rows, std::string_view key, std::size_t columns) {
  std::vector<double> all;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<double> row =
        numbers_in(rows[i], std::string(key) + "[" + std::to_string(i) + "]", columns);
    all.insert(all.end(), row.begin(), row.end());
  }
  return all;
}

}  // namespace

json parse_json(std::string bytes, RepeatedKeys repeats) {
  const std::string text = valid_utf8(decode_text(std::move(bytes)));
  StructureCheck check(repeats);
  json::sax_parse(text, &check, json::input_format_t::json, true, true);
  try {
    return json::parse(text, nullptr, true, true);
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw Error(printable(message.substr(message.find("] ") + 2, 200)));
  }
}

std::string suggestion(std::string_view word, const std::vector<std::string_view>& known) {
  const std::string typed = lower_case(word.substr(0, 64));
  const std::string_view nearest = *std::min_element(
      known.begin(), known.end(),
      [&](auto x, auto y) { return edit_distance(typed, x) < edit_distance(typed, y); });
  if (2 * edit_distance(typed, nearest) <= nearest.size())
    return ": did you mean " + in_quotes(nearest) + "?";
  std::string all;
  for (const std::string_view name : known)
    all += (all.empty() ? ": expected one of " : ", ") + std::string(name);
  return all;
}

JsonFields::JsonFields(const json& object, const std::vector<std::string_view>& known)
    : object_(object) {
  if (!object.is_object())
    throw Error("expected an object in braces, but found " + in_quotes(object.dump()));
  for (const auto& item : object.items()) {
    if (std::find(known.begin(), known.end(), lower_case(item.key())) == known.end()) {
      throw Error("unknown key " + in_quotes(item.key()) + suggestion(item.key(), known));
    }
  }
}

const json* JsonFields::find(const json& object, std::string_view key) {
  for (auto item = object.begin(); object.is_object() && item != object.end(); ++item) {
    if (is_keyword(item.key(), key)) return &*item;
  }
  return nullptr;
}

const json& JsonFields::value(std::string_view key) const {
  const json* const found = find(object_, key);
  if (found == nullptr) throw Error(in_quotes(key) + " is missing");
  return *found;
}

const json& JsonFields::list(std::string_view key) const {
  if (!value(key).is_array()) wrong_value(key, "a list", value(key));
  return value(key);
}

std::string JsonFields::text(std::string_view key) const {
  if (!value(key).is_string()) wrong_value(key, "text", value(key));
  return value(key);
}

bool JsonFields::flag(std::string_view key) const {
  if (!value(key).is_boolean()) wrong_value(key, "true or false", value(key));
  return value(key);
}

double JsonFields::number(std::string_view key) const {
  if (!value(key).is_number()) wrong_value(key, "a number", value(key));
  return value(key);
}

std::vector<double> JsonFields::numbers(std::string_view key, std::size_t count) const {
  return numbers_in(value(key), key, count);
}

Vec3<double> JsonFields::vector(std::string_view key) const {
  const std::vector<double> v = numbers(key, 3);
  return {v[0], v[1], v[2]};
}

Vec3<double> JsonFields::vector(std::string_view key, const Vec3<double>& otherwise) const {
  return has(key) ? vector(key) : otherwise;
}

std::vector<Vec3<double>> JsonFields::points(std::string_view key, std::size_t count) const {
  if (count != 0 && list(key).size() != count)
    wrong_value(key, std::to_string(count) + " points", value(key));
  const std::vector<double> all = rows_in(list(key), key, 3);
  std::vector<Vec3<double>> found(all.size() / 3);
  for (std::size_t i = 0; i < found.size(); ++i)
    found[i] = {all[3 * i], all[3 * i + 1], all[3 * i + 2]};
  return found;
}

std::vector<double> JsonFields::table(std::string_view key, std::size_t& columns) const {
  columns = list(key).empty() ? 0 : list(key)[0].size();
  return rows_in(list(key), key, columns);
}

}  // namespace abut::detail
