#include <abut/io/parse/text.hpp>
#include <abut/runtime/error.hpp>

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <span>

namespace abut::detail {
namespace {

/// ICU counts in 32 bits.
constexpr std::size_t kLongestText = INT32_MAX / 2;

icu::UnicodeString from_charset(std::string_view bytes, const char* charset) {
  if (bytes.size() > kLongestText)
    throw Error(std::string("as ") + charset + " text, it is larger than the limit of 1 GiB");
  // The string's own constructor asks for a quarter more room than this, and fails above 0.8 GiB.
  const auto size = static_cast<std::int32_t>(bytes.size());
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(charset, &status));
  icu::UnicodeString text;
  text.releaseBuffer(
      ucnv_toUChars(converter.getAlias(), text.getBuffer(size), size, bytes.data(), size, &status));
  if (U_FAILURE(status) != 0) throw std::bad_alloc();
  return text;
}

std::string to_utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// The kind of UTF-16 or UTF-32 that ICU finds the first bytes to be in, or null.
const char* wide_charset(std::string_view bytes) {
  constexpr std::size_t kSample = 256;
  constexpr int kLeastConfidence = 30;  // any bytes get 10
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(),
                 static_cast<std::int32_t>(std::min(bytes.size(), kSample)), &status);
  std::int32_t count = 0;
  const UCharsetMatch** const matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* const match : std::span(matches, count)) {
    const char* const name = ucsdet_getName(match, &status);
    if (std::string_view(name).starts_with("UTF-") && std::string_view(name) != "UTF-8" &&
        ucsdet_getConfidence(match, &status) >= kLeastConfidence)
      return name;
  }
  return nullptr;
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (const char* const charset = wide_charset(bytes))
    bytes = to_utf8(from_charset(bytes, charset));
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::string valid_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(),
                static_cast<std::int32_t>(std::min(text.size(), kLongestText)), &status);
  return status == U_INVALID_CHAR_FOUND ? to_utf8(from_charset(text, "windows-1252"))
                                        : std::string(text);
}

std::string printable(std::string_view text) {
  icu::UnicodeString shown = from_charset(valid_utf8(text), "UTF-8");
  for (std::int32_t at = shown.length() - 1; at >= 0; --at) {
    const unsigned code = shown[at];
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders)
      shown.replace(at, 1, icu::UnicodeString::fromUTF8(fmt::format("\\u{:04x}", code)));
  }
  return to_utf8(shown);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  if (text.size() <= kLongest) return "\"" + printable(text) + "\"";
  std::size_t end = kLongest;
  while (end > kLongest - 3 && (text[end] & 0xC0) == 0x80) --end;  // not within a character
  return "\"" + printable(text.substr(0, end)) + "...\"";
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) c = lower_case(c);
  return lowered;
}

}  // namespace abut::detail
