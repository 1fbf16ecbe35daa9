// The search has four steps, and ends once the lower bound shows that little is left to gain.
// 1. Dive. Each pair that blocks the move adds its own shortest way out as a constraint, until the
//    shortest move that meets them all is free. That settles most shallow overlaps.
// 2. Widen. From ground, the move straight up is tried. Failing that, rays of moves are followed
//    outwards together until one comes free.
// 3. Descend. From a free move, project the origin on the planes that it touches, and go towards
//    that until another pair is in the way (after Je, Tang, Lee, Lee and Kim, "PolyDepth", 2012).
// 4. Sample. Moves that are a little shorter than the best are tried all round, and dived from.
#include <abut/query/overlap/parting.hpp>
#include <abut/query/overlap/shortest_move.hpp>

#include <algorithm>
#include <numbers>

namespace abut::detail {
namespace {

using V = Vec3<double>;
using Clearings = std::vector<Clearing>;

/// After so many moves, no shorter way out is looked for. Finding the first is never cut short.
constexpr int kMostTrials = 512;
constexpr int kMostDiveSteps = 12;
constexpr int kMostDescentSteps = 48;
/// Every third step of a march halves what is left, so these reach the precision of a double.
constexpr int kMostMarchSteps = 200;
/// The rays that widen, beside those that the overlap suggests.
constexpr int kSpreadRays = 8;
constexpr double kWidening = 1.7;
/// The share of the usual overshoot that will do in a tight fit.
constexpr double kCrampedRoom = 0x1p-8;
/// The moves that are sampled where the overlap is deeper than its pieces are large. Their own ways
/// out then say little, so there are no dives.
constexpr int kDeepSamples = 16;

/// A low-discrepancy sequence of unit vectors: any first few are spread evenly.
V spread_direction(int index) {
  const double z = 1 - 2 * std::fmod(0.5 + 0.7548776662466927 * index, 1.0);
  const double angle = 2 * std::numbers::pi * 0.5698402909980532 * index;
  return {sqrt(1 - z * z) * std::cos(angle), sqrt(1 - z * z) * std::sin(angle), z};
}

class PartingSearch {
 public:
  PartingSearch(Obstacle& obstacle, const PartingOptions& options)
      : obstacle_(obstacle), options_(options), skin_(options.skin), length_(options.limit) {}

  PartingResult run() {
    const std::optional<PiecePair> first = blocker({});
    if (first) {
      const PieceGap gap = gap_after(*first, {});
      lower_bound_ = max(-gap.distance - gap.error, options_.lower_bound);
      dive(clearing_along(*first, gap.normal, skin_));
    } else if (!obstacle_.enclosed_for({}, {0, 0, 1})) {
      return {};
    }
    if (options_.way_up != V{} && !is_settled()) rise();
    if (options_.samples > 0 && !has_best_) widen(first);
    if (has_best_) sample();
    if (options_.overshoot > 0 && has_best_) leave_room();
    return {has_best_ ? std::optional(best_) : std::nullopt, lower_bound_};
  }

  std::optional<Parting> run_straight(const V& step) {
    V end = step;
    while (!is_free(end)) end = end * 2.0;
    return march({}, end);
  }

 private:
  std::optional<PiecePair> blocker(const V& move) {
    ++trials_;
    return obstacle_.blocker(move);
  }
  bool is_enclosed(const V& move) { return obstacle_.enclosed_for(move, {0, 0, 1}).has_value(); }
  bool is_free(const V& move) { return !blocker(move) && !is_enclosed(move); }
  bool is_spent() const { return trials_ >= kMostTrials; }

  /// A move is worth looking for if it is shorter than this.
  double wanted() const { return has_best_ ? length_ / (1 + options_.optimality) : length_; }
  bool is_settled() const { return has_best_ && wanted() <= lower_bound_ + 4 * skin_; }

  std::optional<V> solve(const Clearings& clearings) const {
    return shortest_move(clearings, skin_ / 16);
  }

  /// The shortest way out of one pair, from `move`.
  Clearing own_clearing(PiecePair pair, const V& move) const {
    return clearing_along(pair, gap_after(pair, move).normal, skin_);
  }

  bool touches(const Clearing& clearing, const V& move) const {
    const double near = 4 * skin_ + kTouchAfterMove * norm(move);
    return clearing.slack(move) <= near &&
           gap_after(clearing.pair, move, near).distance < kInfinity<double>;
  }

  /// Where the way from `from` to the free move `to` leaves the obstacle. None if `from` is free.
  std::optional<Parting> march(const V& from, const V& to) {
    const V direction = normalized(to - from);
    double low = 0;
    double high = norm(to - from);
    V end = to;
    std::optional<Clearing> last;
    for (int step = 0; step < kMostMarchSteps && low < high; ++step) {
      const bool bisects = step % 3 == 2;
      const double reach = bisects ? (low + high) / 2 : low;
      const V move = from + direction * reach;
      if (const std::optional<PiecePair> pair = blocker(move)) {
        last = clearing_on_ray(*pair, move, direction, skin_);
        low = reach + max(-last->slack(move) / dot(last->normal, direction), skin_ / 4);
      } else if (const std::optional<double> room = obstacle_.enclosed_for(move, direction)) {
        if (const auto wall = *room <= 2 * skin_ ? obstacle_.wall_at(move) : std::nullopt)
          last = clearing_on_ray(*wall, move, direction, skin_);
        // Stopping short of the surface makes sure that some pair is found on the way out.
        low = reach + (*room > 2 * skin_ ? *room - skin_ : *room + skin_);
      } else {
        high = reach;
        end = move;
      }
    }
    return last ? std::optional(Parting{end, *last}) : std::nullopt;
  }

  /// Brings a free move to where the shapes touch. It may do so already, in one of `clearings`.
  std::optional<Parting> land(V move, const Clearings& clearings = {}) {
    for (const Clearing& clearing : clearings) {
      if (clearing.offset > 0 && touches(clearing, move)) return Parting{move, clearing};
    }
    for (const double share : {0.85, 0.6, 0.3, 0.0}) {
      if (const std::optional<Parting> parting = march(move * share, move)) return parting;
      move = move * share;
    }
    return {};
  }

  void keep(const Parting& parting) {
    best_ = parting;
    has_best_ = true;
    length_ = norm(parting.move);
  }

  void descend(std::optional<Parting> parting, Clearings clearings = {}) {
    const double before = length_;
    for (int step = 0; step < kMostDescentSteps; ++step) {
      if (!parting || !obstacle_.allows(*parting)) break;
      const V move = parting->move;
      const Clearing touch = parting->touch;
      if (norm(move) < length_) keep({move, touch});
      if (is_spent()) break;
      std::erase_if(clearings, [&](const Clearing& clearing) {
        return clearing.pair.is_same(touch.pair) || clearing.slack(move) < -2 * skin_;
      });
      clearings.push_back(touch);
      const auto gains = [&](const V& target) {
        return norm(target) < norm(move) * (1 - kLeastDescent) - skin_ / 2;
      };
      V target = solve(clearings).value_or(move);
      if (!gains(target) && clearings.size() > 1) {
        // A plane goes on past its pair, and may be all that is in the way.
        std::erase_if(clearings, [&](const Clearing& c) { return !touches(c, move); });
        target = solve(clearings).value_or(move);
      }
      if (!gains(target)) break;
      parting = march(target, move);
      if (!parting) parting = land(target, clearings);
    }
    if (length_ < before && !is_settled())
      lower_bound_ = max(lower_bound_, obstacle_.lower_bound(best_));
  }

  void dive(const Clearing& first) {
    Clearings clearings = {first};
    for (int step = 0; step < kMostDiveSteps; ++step) {
      const std::optional<V> move = solve(clearings);
      if (!move || norm(*move) >= wanted()) return;
      const std::optional<PiecePair> pair = blocker(*move);
      if (!pair) {
        if (!is_enclosed(*move)) descend(land(*move, clearings), clearings);
        return;
      }
      clearings.push_back(own_clearing(*pair, *move));
    }
  }

  /// Makes sure that no move is kept that is longer than the one straight up.
  void rise() {
    const V step = has_best_ ? normalized(options_.way_up) * wanted() : options_.way_up;
    if (!has_best_ || is_free(step)) descend(run_straight(step));
  }

  /// The directions that the first blocking pair suggests, and some that are spread all round.
  std::vector<V> ray_directions(const std::optional<PiecePair>& first) const {
    std::vector<V> directions;
    if (options_.hint != V{}) directions.push_back(normalized(options_.hint));
    if (first) {
      directions.push_back(gap_after(*first, {}).normal);
      for (const Piece* const piece : {first->a, first->b}) {
        if (!piece->is_triangle()) continue;
        const V normal = normalized(area_normal(piece->triangle()));
        directions.insert(directions.end(), {normal, -normal});
      }
    }
    for (int index = 0; index < kSpreadRays; ++index) directions.push_back(spread_direction(index));
    return directions;
  }

  void widen(const std::optional<PiecePair>& first) {
    const std::vector<V> directions = ray_directions(first);
    // Each ray is known to be blocked up to its reach.
    std::vector<double> reaches(directions.size(), lower_bound_);
    for (double radius = lower_bound_; radius < wanted() && !has_best_;) {
      for (std::size_t k = 0; k < directions.size() && !has_best_; ++k) {
        if (reaches[k] > radius) continue;
        const V move = directions[k] * radius;
        if (const std::optional<PiecePair> pair = blocker(move)) {
          const Clearing exit = clearing_on_ray(*pair, move, directions[k], skin_);
          reaches[k] = radius + max(-exit.slack(move) / dot(exit.normal, directions[k]), skin_);
        } else if (const auto room = obstacle_.enclosed_for(move, directions[k])) {
          reaches[k] = radius + *room + skin_;
        } else {
          descend(land(move));
          reaches[k] = kInfinity<double>;
        }
      }
      radius = max(radius * kWidening, std::ranges::min(reaches));
    }
  }

  void sample() {
    for (int index = 0; !is_settled() && !is_spent(); ++index) {
      const bool is_deep = length_ > best_.touch.pair.size() / 4;
      if (index >= (is_deep ? kDeepSamples : options_.samples)) return;
      const V move = (index < 6 ? options_.axes[index / 2] * (index % 2 == 0 ? 1.0 : -1.0)
                                : spread_direction(kSpreadRays + index)) *
                     wanted();
      if (const std::optional<PiecePair> pair = blocker(move)) {
        if (is_deep) continue;
        if (const Clearing exit = own_clearing(*pair, move); exit.offset > 0) dive(exit);
      } else if (!is_enclosed(move)) {
        descend(land(move));
      }
    }
  }

  /// Makes sure that a caller who goes a little beyond the move is not back in overlap.
  void leave_room() {
    const double room = options_.overshoot + kOvershootShare * length_;
    if (!turn_from_walls(room)) {
      // A descent that was cut short may have ended anywhere on a wall.
      if (const std::optional<Parting> straight = land(best_.move)) keep(*straight);
      if (!turn_from_walls(room)) turn_from_walls(room * kCrampedRoom);
    }
    for (int pocket = 0; pocket < kMostDiveSteps && leave_pocket(); ++pocket) continue;
  }

  /// Where the shapes meet again at once, this goes on to the next free place, and returns true.
  bool leave_pocket() {
    const V move = best_.move;
    const V step = normalized(move) * max(options_.overshoot * kCrampedRoom / 16, 16 * skin_);
    if (is_free(move + step)) return false;
    double steps = 2;
    while (!is_free(move + step * steps)) steps *= 2;
    const std::optional<Parting> beyond = march(move + step, move + step * steps);
    if (beyond) keep(*beyond);
    return beyond.has_value();
  }

  /// In a wedge, going on along the shortest move leads into the far wall. This turns the move away
  /// from such walls, and fails if that would lengthen it much.
  bool turn_from_walls(double room) {
    const Parting shortest = best_;
    if (shortest.touch.offset < 0) return false;
    const double most = length_ * (1 + options_.optimality) + 4 * room;
    V move = shortest.move;
    Clearings clearings = {shortest.touch};
    for (int step = 0; step < kMostDiveSteps; ++step) {
      std::optional<PiecePair> pair = step > 0 ? blocker(move) : std::nullopt;
      if (!pair) pair = blocker(move + normalized(move) * room);
      if (!pair) {
        if (step == 0) return true;
        const auto turned = is_enclosed(move) ? std::nullopt : land(move, clearings);
        if (turned) keep(*turned);
        return turned.has_value();
      }
      Clearing wall = own_clearing(*pair, shortest.move);
      if (wall.offset < skin_)
        wall.offset = (wall.offset - skin_) * length_ / (length_ + 2 * room) + skin_;
      clearings.push_back(wall);
      const std::optional<V> next = solve(clearings);
      if (!next || norm(*next) > most) return false;
      move = *next;
    }
    return false;
  }

  Obstacle& obstacle_;
  const PartingOptions& options_;
  double skin_;
  /// Of the best move, or the limit.
  double length_;
  int trials_ = 0;
  bool has_best_ = false;
  Parting best_;
  double lower_bound_ = 0;
};

}  // namespace

PartingResult find_parting(Obstacle& obstacle, const PartingOptions& options) {
  return PartingSearch(obstacle, options).run();
}

std::optional<Parting> find_straight_parting(Obstacle& obstacle, const V& step, double skin) {
  return PartingSearch(obstacle, {skin}).run_straight(step);
}

}  // namespace abut::detail
