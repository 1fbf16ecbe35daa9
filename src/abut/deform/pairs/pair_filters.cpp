#include <abut/deform/pairs/pair_filters.hpp>
#include <abut/narrow/lanes/stencil_lanes.hpp>

namespace abut::detail {
namespace {

/// How near two features must be: `stretch` times their thickness, and a `margin`.
struct PairReach {
  double margin;
  double stretch = 1;
};

/// The share of its gap at rest that is a pair's `core_thickness`.
constexpr double kCoreShare = 0.01;

constexpr PairReach kRestingReach = {0, 1 + kRestingSlack<double>};

template <FeatureKind kKind>
struct EightStencils : StencilLanes<kKind, Floats> {
  Floats reach;
};

/// The stencils of a batch, in units in which no length is above 1. None is then wrong by as much
/// as `kFloatSlack`.
template <FeatureKind kKind>
class ScaledStencils {
 public:
  using Eight = EightStencils<kKind>;

  ScaledStencils(const FeaturePairing& pairing, const PairReach& reach)
      : pairing_(pairing),
        scale_(static_cast<float>(1 / (pairing.a.radius + pairing.b.radius +
                                       norm(pairing.b.center - pairing.a.center) + reach.margin +
                                       pairing.call_thickness))),
        shift_(splat<Floats>(pairing.b.center - pairing.a.center)),
        margin_(static_cast<float>(reach.margin + pairing.call_thickness * reach.stretch)),
        stretch_(static_cast<float>(reach.stretch)) {}

  ABUT_INLINE Eight at_start(const FeatureBatch& batch, int group) const {
    return gather(batch, group * kWidth, pairing_.a.rounded_start(), pairing_.b.rounded_start());
  }
  ABUT_INLINE Eight at_end(const FeatureBatch& batch, int group) const {
    return gather(batch, group * kWidth, pairing_.a.rounded_end(), pairing_.b.rounded_end());
  }

 private:
  static constexpr int kFirstSlots = kKind == FeatureKind::kVertexFace ? 1 : 2;

  ABUT_INLINE Eight gather(const FeatureBatch& batch, int first, const RoundedVertex* a,
                           const RoundedVertex* b) const {
    Vec3<Floats> points[4];
    Floats thickness[2] = {0, 0};
    ABUT_UNROLL
    for (int k = 0; k < 4; ++k) {
      const bool is_second = k >= kFirstSlots;
      const VertexLanes vertex = VertexLanes::gather(is_second ? b : a, [&](int lane) ABUT_LAMBDA {
        if (is_second) return pairing_.seconds[batch.second[first + lane]][k - kFirstSlots];
        const std::int32_t id = batch.first[first + lane];
        return kFirstSlots == 1 ? id : pairing_.firsts[id][k];
      });
      points[k] = (is_second ? vertex.points : vertex.points - shift_) * scale_;
      thickness[is_second ? 1 : 0] = max(thickness[is_second ? 1 : 0], vertex.thickness);
    }
    return {StencilLanes<kKind, Floats>::of(points),
            ((thickness[0] + thickness[1]) * stretch_ + margin_) * scale_};
  }

  const FeaturePairing& pairing_;
  Floats scale_;
  Vec3<Floats> shift_;
  Floats margin_;
  Floats stretch_;
};

constexpr int kGroups = FeatureBatch::kCapacity / kWidth;

/// Fills the spare lanes of the last eight pairs, and returns the number of such groups.
int pad(FeatureBatch& batch) {
  if (batch.size == 0) return 0;
  Ints(batch.first[0]).store(batch.first + batch.size);
  Ints(batch.second[0]).store(batch.second + batch.size);
  return static_cast<int>(chunk_count(batch.size, kWidth));
}

ABUT_INLINE unsigned used_lanes(int size, int group) {
  return lanes_below(std::min(size - group * kWidth, kWidth));
}

/// Keeps the pairs in the given `lanes` of each group.
void pack(FeatureBatch& batch, const unsigned* lanes) {
  const int count = std::exchange(batch.size, 0);
  for (int first = 0; first < count; first += kWidth) {
    batch.append(Ints::load(batch.first + first), Ints::load(batch.second + first),
                 lanes[first / kWidth] & used_lanes(count, first / kWidth));
  }
}

/// The gap of one pair at the start, in `double`.
struct StartGap {
  ABUT_OUTLINE StartGap(const FeaturePairing& pairing, IndexPair pair) {
    const FeatureVertices vertices = pairing.vertices(pair);
    const Stencil stencil = pairing.start_stencil(vertices);
    const Point3 nearest = nearest_in(pairing.kind, stencil).point;
    gap = norm(nearest);
    thickness = pairing.thickness(vertices);
    size = sum_norm(stencil.along_u()) + sum_norm(stencil.along_v()) + sum_norm(nearest);
  }

  bool is_within(const PairReach& reach) const {
    return gap - thickness * reach.stretch <= reach.margin + kNoise<double> * (reach.margin + size);
  }

  double gap;
  double thickness;
  double size;
};

/// Keeps the pairs that start within `reach`; or, unless `is_wanted`, the others.
template <FeatureKind kKind>
void sift_by_gap(const FeaturePairing& pairing, FeatureBatch& batch, const PairReach& reach,
                 bool is_wanted) {
  const ScaledStencils<kKind> stencils(pairing, reach);
  // Short loops let the processor work on several groups at once.
  const int groups = pad(batch);
  Unfilled<EightStencils<kKind>, kGroups> own;
  for (int group = 0; group < groups; ++group) own[group] = stencils.at_start(batch, group);
  Unfilled<Vec3<Floats>, kGroups> axes;
  for (int group = 0; group < groups; ++group) axes[group] = own[group].nearest().point;

  // The nearest point bounds the gap from above, and as a separating axis from below.
  unsigned lanes[kGroups];
  for (int group = 0; group < groups; ++group) {
    const Floats length = norm(axes[group]) + kLeastAxisF32;
    unsigned within = bits(length < own[group].reach - kFloatSlack);
    const unsigned beyond =
        bits(own[group].least_along(axes[group]) > (own[group].reach + kFloatSlack) * length);
    for (const int lane : LanesOf(used_lanes(batch.size, group) & ~within & ~beyond))
      within |= unsigned{StartGap(pairing, batch[group * kWidth + lane]).is_within(reach)} << lane;
    lanes[group] = is_wanted ? within : ~within;
  }
  pack(batch, lanes);
}

void sift_by_gap(const FeaturePairing& pairing, FeatureBatch& batch, const PairReach& reach,
                 bool is_wanted) {
  pairing.has_face() ? sift_by_gap<FeatureKind::kVertexFace>(pairing, batch, reach, is_wanted)
                     : sift_by_gap<FeatureKind::kEdgeEdge>(pairing, batch, reach, is_wanted);
}

/// Eight moving stencils, and the part of the step in which each may yet come within its reach.
template <FeatureKind kKind>
class OpenTimes {
 public:
  OpenTimes(const EightStencils<kKind>& start, const EightStencils<kKind>& end, unsigned used)
      : start_(start), end_(end), open_(used) {}

  unsigned open() const { return open_; }
  bool is_decided() const { return (open_ & ~within_) == 0; }

  /// Takes the nearest direction at some `share` of the open times as a separating axis. Along a
  /// fixed axis the gap is concave in time, so it is no less than its chord.
  ABUT_INLINE void narrow(float share) {
    const Vec3<Floats> axis = at(first_ + (last_ - first_) * share).nearest().point;
    const Floats length = norm(axis) + kLeastAxisF32;
    const Floats needed = (start_.reach + 2 * kFloatSlack) * length;
    Floats early = kInfinity<float>;
    Floats late = early;
    ABUT_UNROLL
    for (int k = 0; k < start_.kCorners; ++k) {
      const Floats height = dot(axis, start_.corners[k]);
      const Floats rise = dot(axis, end_.corners[k]) - height;
      early = min(early, height + rise * first_ - needed);
      late = min(late, height + rise * last_ - needed);
    }
    const Floats zero = 0;
    const Floats crossing = first_ + (last_ - first_) * (early / (early - late));
    first_ = select(both(early > zero, late <= zero), crossing, first_);
    last_ = select(both(late > zero, early <= zero), crossing, last_);
    open_ &= ~bits(min(early, late) > zero);
    within_ |= bits(length * length <= needed);
  }

 private:
  ABUT_INLINE StencilLanes<kKind, Floats> at(Floats time) const {
    StencilLanes<kKind, Floats> now;
    ABUT_UNROLL
    for (int k = 0; k < 3; ++k)
      now.corners[k] = start_.corners[k] + (end_.corners[k] - start_.corners[k]) * time;
    return now;
  }

  EightStencils<kKind> start_;
  EightStencils<kKind> end_;
  Floats first_ = 0;
  Floats last_ = 1;
  unsigned open_;
  /// The lanes that no axis will clear.
  unsigned within_ = 0;
};

template <FeatureKind kKind>
void sift_by_axes(const FeaturePairing& pairing, FeatureBatch& batch, const PairReach& reach,
                  std::span<const float> shares) {
  const ScaledStencils<kKind> stencils(pairing, reach);
  const int groups = pad(batch);
  Unfilled<OpenTimes<kKind>, kGroups> times;
  for (int group = 0; group < groups; ++group) {
    times[group] = {stencils.at_start(batch, group), stencils.at_end(batch, group),
                    used_lanes(batch.size, group)};
  }
  for (const float share : shares) {
    for (int group = 0; group < groups; ++group) {
      if (!times[group].is_decided()) times[group].narrow(share);
    }
  }
  unsigned lanes[kGroups];
  for (int group = 0; group < groups; ++group) lanes[group] = times[group].open();
  pack(batch, lanes);
}

void sift_by_axes(const FeaturePairing& pairing, FeatureBatch& batch, const PairReach& reach) {
  const auto sift = pairing.has_face() ? sift_by_axes<FeatureKind::kVertexFace>
                                       : sift_by_axes<FeatureKind::kEdgeEdge>;
  // One axis clears most pairs. The rest are packed before they get more.
  sift(pairing, batch, reach, std::array{0.5F});
  sift(pairing, batch, reach, std::array{0.5F, 0.0F, 1.0F, 0.5F});
}

/// Edges cover every contact of a face that repeats a corner, but that with a loose particle.
bool is_covered(const FeaturePairing& pairing, IndexPair pair) {
  const Corners& face = pairing.seconds[pair.b];
  if (!repeats_a_corner(face)) return false;
  if (!pairing.a.topology.features().is_loose[pair.a]) return true;
  const bool is_mutual = pairing.b.topology.features().is_loose[face[0]];
  return is_mutual && std::pair(pairing.actors.a, pair.a) >= std::pair(pairing.actors.b, face[0]);
}

void drop_covered(const FeaturePairing& pairing, FeatureBatch& batch) {
  if (!pairing.has_face() || !pairing.b.topology.faces().any_repeats_a_corner) return;
  for (int index = 0, count = std::exchange(batch.size, 0); index < count; ++index) {
    if (!is_covered(pairing, batch[index])) batch.push_back(batch[index]);
  }
}

FeaturePairing at_rest(const FeaturePairing& pairing) {
  return {pairing, *pairing.rest, *pairing.rest, pairing.call_thickness};
}

void keep_within(const FeaturePairing& pairing, FeatureBatch& batch, const PairReach& reach) {
  sift_by_gap(pairing, batch, reach, true);
  drop_covered(pairing, batch);
  if (pairing.rest != nullptr) sift_by_gap(at_rest(pairing), batch, kRestingReach, false);
}

}  // namespace

void keep_near(const FeaturePairing& pairing, FeatureBatch& batch, double margin) {
  keep_within(pairing, batch, {margin});
}

void keep_resting(const FeaturePairing& pairing, FeatureBatch& batch) {
  keep_within(pairing, batch, kRestingReach);
}

void keep_passing(const FeaturePairing& pairing, FeatureBatch& batch, double margin,
                  bool with_cores) {
  sift_by_axes(pairing, batch, {margin});
  drop_covered(pairing, batch);
  if (pairing.rest == nullptr) return;
  FeatureBatch cores;
  for (int index = 0; index < batch.size && with_cores; ++index) cores.push_back(batch[index]);
  sift_by_gap(at_rest(pairing), batch, kRestingReach, false);
  sift_by_axes(pairing, cores, {margin, kCoreShare * kRestingReach.stretch});
  sift_by_gap(at_rest(pairing), cores, kRestingReach, true);
  for (int index = 0; index < cores.size; ++index) batch.push_back(cores[index]);
}

std::optional<double> core_thickness(const FeaturePairing& pairing, IndexPair pair) {
  if (pairing.rest == nullptr) return {};
  const StartGap rest(at_rest(pairing), pair);
  if (!rest.is_within(kRestingReach)) return {};
  return rest.gap > kRestingSlack<double> * rest.size ? kCoreShare * rest.gap : 0;
}

}  // namespace abut::detail
