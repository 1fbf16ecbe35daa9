// What every test file uses.
#pragma once

#include <abut/abut.hpp>

#include <gtest/gtest.h>

#include <iomanip>
#include <random>

namespace abut {

template <class Real>
std::ostream& operator<<(std::ostream& out, const Vec3<Real>& v) {
  return out << std::setprecision(17) << "{" << v.x << ", " << v.y << ", " << v.z << "}";
}

template <class Real>
std::ostream& operator<<(std::ostream& out, const Triangle<Real>& t) {
  return out << "{" << t.a << ", " << t.b << ", " << t.c << "}";
}

template <class Real>
std::ostream& operator<<(std::ostream& out, const Pose<Real>& p) {
  return out << "{" << p.position << ", {" << p.rotation.x << ", " << p.rotation.y << ", "
             << p.rotation.z << "}}";
}

inline std::ostream& operator<<(std::ostream& out, IndexPair pair) {
  return out << "(" << pair.a << ", " << pair.b << ")";
}

namespace test {

using V = Vec3<double>;
using P = Pose<double>;
inline constexpr double kInf = detail::kInfinity<double>;

inline P shift(double x, double y, double z) { return {.position = {x, y, z}}; }

/// Seeded, and the same with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double low = -1, double high = 1) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  /// From `low` to `high`, both included.
  int integer(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  V vector(double size = 1) { return V{uniform(), uniform(), uniform()} * size; }
  V direction() { return normalized(vector()); }
  /// A point with whole coordinates. Few of them make many exact coincidences.
  V lattice(int reach) {
    return cast<double>(
        Vec3<int>{integer(-reach, reach), integer(-reach, reach), integer(-reach, reach)});
  }
  P pose(double reach = 1) {
    const V position = vector(reach);
    return P::from_quaternion(position, {uniform(), uniform(), uniform(), uniform()});
  }

 private:
  std::mt19937_64 engine_;
};

/// `usual`, or $ABUT_TRIALS for a long run by hand.
int trial_count(int usual);

/// Passes if `action` throws an `Error` whose message holds all of `words`.
testing::AssertionResult refuses(FunctionRef<void()> action,
                                 std::initializer_list<std::string_view> words);

}  // namespace test
}  // namespace abut

#define EXPECT_CLOSE(a, b, tolerance) EXPECT_LE(norm((a) - (b)), tolerance) << (a) << " vs " << (b)
#define EXPECT_REFUSED(statement, ...) \
  EXPECT_TRUE(abut::test::refuses([&] { (void)(statement); }, {__VA_ARGS__}))
