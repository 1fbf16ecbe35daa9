// Queries that stop on time, and go on later.
#pragma once

#include <abut/query/shape.hpp>

#include <functional>

namespace abut {

/// The limits on one `BudgetedQuery::run`, which stops at whichever comes first. A run always takes
/// one step, so that it makes progress.
struct Budget {
  /// The wall-clock time that the run may take.
  double seconds = detail::kInfinity<double>;
  /// The number of tests that the run may make. A node counts as 8 tests, and a pair of leaves as
  /// 64.
  std::uint64_t tests = ~std::uint64_t{0};
};

/// What a `BudgetedQuery` knows so far about whether its bodies intersect.
enum class Verdict : std::uint8_t {
  kUndecided,  ///< more runs are needed to tell
  kHit,        ///< the bodies intersect
  kClear,      ///< the bodies do not intersect
};

/// What a `BudgetedQuery` is to find.
enum class Question : std::uint8_t {
  kIntersects,             ///< whether the bodies intersect
  kIntersectingTriangles,  ///< every pair of triangles that meet
  kDistance,               ///< the distance between the bodies, which stops at 0
};

/// Parts of two bodies that a `BudgetedQuery` has yet to compare, in the world's frame.
struct Region {
  Box<double> a;  ///< around a part of the first body
  Box<double> b;  ///< around a part of the second body
  /// A lower bound on the distance between what the boxes hold. Negative where the boxes overlap.
  double gap = 0;
};

/// Options for the constructor of `BudgetedQuery`.
struct BudgetOptions {
  Question question = Question::kIntersects;
  /// A function that rates regions, so that those of higher priority are searched first. By default
  /// the search is breadth first in the upper levels, and then depth first from the deepest or
  /// nearest.
  std::function<double(const Region&)> priority = {};
};

/// A query on two meshes or deformables that stops on time and goes on later, a `Budget` at a time.
/// It holds copies of them. For other shapes, the first run gives the whole answer.
class BudgetedQuery {
 public:
  /// Prepares the query. Whatever a body works out on first use is done here, and not in a run.
  /// Throws `Error` for `kIntersectingTriangles` unless both shapes are meshes or deformables.
  BudgetedQuery(const Shape& a, const Shape& b, BudgetOptions options = {});
  /// A moved-from `BudgetedQuery` may only be assigned to or destroyed.
  BudgetedQuery(BudgetedQuery&&) noexcept;
  BudgetedQuery& operator=(BudgetedQuery&&) noexcept;
  ~BudgetedQuery();

  /// Continues the search until it is done or `budget` is spent, and returns the verdict so far.
  Verdict run(const Budget& budget = {});

  /// Whether the bodies intersect; for `kIntersectingTriangles`, whether any triangles do. It is
  /// never wrong, and may be known before the query `is_done`.
  Verdict verdict() const;
  /// Whether the question has its whole answer, so that further runs do nothing.
  bool is_done() const;

  /// The pairs of triangles that are known to meet so far, sorted. Only `kIntersectingTriangles`
  /// goes on to find them all.
  std::vector<IndexPair> pairs() const;
  /// The pairs of boxes that are still in doubt. There are none once the query is done.
  std::vector<Region> regions() const;

  /// A lower bound on the distance, for `kDistance`. It is 0 for bodies that intersect.
  double lower_bound() const;
  /// An upper bound on the distance, for `kDistance`: that of the nearest pair so far, or infinity.
  /// It is 0 once the bodies are found to intersect.
  double upper_bound() const { return nearest().distance; }
  /// The witness points of the nearest pair so far, whose distance is `upper_bound`.
  const Distance<double>& nearest() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace abut
