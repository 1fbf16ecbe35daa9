// Queries that stop on time, and go on later.
#pragma once

#include <abut/query/shape.hpp>

#include <functional>

namespace abut {

/// A run stops at whichever comes first. It always takes one step, so that it makes progress.
struct Budget {
  double seconds = detail::kInfinity<double>;
  /// A node counts as 8 tests, and a pair of leaves as 64.
  std::uint64_t tests = ~std::uint64_t{0};
};

enum class Verdict : std::uint8_t { kUndecided, kHit, kClear };

enum class Question : std::uint8_t { kIntersects, kIntersectingTriangles, kDistance };

/// Parts of two bodies that have yet to be compared, in the world's frame.
struct Region {
  Box<double> a;
  Box<double> b;
  /// What they hold is at least this far apart. Negative where the boxes overlap.
  double gap = 0;
};

struct BudgetOptions {
  Question question = Question::kIntersects;
  /// Regions of higher priority are searched first. By default it goes depth first, from the
  /// deepest or nearest.
  std::function<double(const Region&)> priority = {};
};

/// A question about two meshes or deformables, which is answered a budget at a time. It holds
/// copies of them. For other shapes, the first run gives the whole answer.
class BudgetedQuery {
 public:
  /// Whatever a body works out on first use is done here, and not in a run.
  BudgetedQuery(const Shape& a, const Shape& b, BudgetOptions options = {});
  /// The one that was moved from may only be assigned to or destroyed.
  BudgetedQuery(BudgetedQuery&&) noexcept;
  BudgetedQuery& operator=(BudgetedQuery&&) noexcept;
  ~BudgetedQuery();

  Verdict run(const Budget& budget = {});

  /// Whether the bodies intersect; for `kIntersectingTriangles`, whether any triangles do. It is
  /// never wrong, and may be known before the query `is_done`.
  Verdict verdict() const;
  bool is_done() const;

  /// The triangles that are known to meet, sorted.
  std::vector<IndexPair> pairs() const;
  /// What is still in doubt.
  std::vector<Region> regions() const;

  /// For `kDistance`: it is at least `lower_bound`, and at most that of the best pair so far.
  /// Both are 0 for bodies that intersect.
  double lower_bound() const;
  double upper_bound() const { return nearest().distance; }
  const Distance<double>& nearest() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace abut
