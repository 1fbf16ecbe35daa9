#include <abut/bvh/trail.hpp>

namespace abut::detail {

float Trail::descend(const Pass& pass, std::int32_t& index, const auto& make_opening) {
  // It works on a copy, since visits below may move the others in memory.
  Visit visit = index != 0 ? visits_[index] : Visit{Floats(kStop), Ints(0), make_opening(), 0};
  if (index == 0 && !free_.empty()) {
    index = free_.back();
    free_.pop_back();
  } else if (index == 0 && visits_.size() <= capacity_) {
    index = static_cast<std::int32_t>(visits_.size());
    visits_.resize(index + 1);
  }
  const float mark = revisit(pass, visit);
  if (index != 0) {
    visits_[index] = visit;
  } else {
    for (const int lane : LanesOf(bits(visit.below > Ints(0)))) drop(visit.below[lane]);
  }
  return mark;
}

float Trail::revisit(const Pass& pass, Visit& visit) {
  // Rounding in the marks grows with the odometer.
  const auto horizon = [&] { return (pass.steps.reach() + pass.odometer) * (1 + kFloatSlack); };
  float limit = horizon();
  const unsigned due = visit.opening.used & bits(visit.marks < Floats(limit));
  if ((due & ~visit.close) != 0) {
    const Floats fresh = pass.steps.gaps(visit.opening) + pass.odometer;
    visit.marks = max(visit.marks, fresh);
    for (const int lane : LanesOf(bits(fresh >= Floats(limit)) & bits(visit.below > Ints(0)))) {
      drop(visit.below[lane]);
      visit.below.set(lane, 0);
    }
  }
  Floats marks = visit.marks;
  visit.close = 0;
  const auto enter = [&](int lane) ABUT_LAMBDA {
    const Places places = visit.opening.child(lane);
    float mark = 0;
    if ((visit.opening.leaves >> lane & 1) != 0) {
      mark = pass.steps.leaves(places) + pass.odometer;
    } else {
      std::int32_t below = visit.below[lane];
      mark = descend(pass, below, [&] { return pass.steps.open(places); });
      visit.below.set(lane, below);
    }
    marks = max(marks, select(Floats::indices() == Floats(static_cast<float>(lane)), Floats(mark),
                              Floats(kStop)));
    if (mark < limit && mark > kStop) visit.close |= 1U << lane;
    limit = horizon();
  };
  pass.in_order ? for_each_below<true>(visit.marks, due, limit, enter)
                : for_each_below<false>(visit.marks, due, limit, enter);
  visit.marks = marks;
  return least_of(marks, visit.opening.used);
}

void Trail::drop(std::int32_t index) {
  for (const int lane : LanesOf(bits(visits_[index].below > Ints(0))))
    drop(visits_[index].below[lane]);
  free_.push_back(index);
}

void Trail::follow(PairSteps& steps, const Opening& opening, std::int32_t& top, float odometer,
                   bool in_order) {
  descend({steps, odometer, in_order}, top, [&] { return opening; });
}

}  // namespace abut::detail
