#include "random/random.h"

#define HWY_TARGET_INCLUDE "random/random.simd.cpp"
#include "simd/each_target.h"
// These must follow it, to be compiled for each target.
#include "family/families-inl.h"
#include "random/binomial-inl.h"

RIDGELAB_BEGIN_TARGET_NAMESPACE

std::array<std::uint32_t, 4> philox(std::array<std::uint32_t, 4> counter, std::uint64_t key) {
  const Block x =
      scramble({words(counter[0]), words(counter[1]), words(counter[2]), words(counter[3])}, key);
  const auto low = [](Words w) HWY_ATTR { return static_cast<std::uint32_t>(hn::GetLane(w)); };
  return {low(x.a), low(x.b), low(x.c), low(x.d)};
}

/// Box and Muller's pairs, `count` in all, each stored where `place` says. The stages are separate
/// loops, since one long chain would leave the processor waiting on it.
template <class Place>
HWY_INLINE void normals(const Stream& stream, Index lanes, Index count, Place place) {
  constexpr Index run = 16;
  std::array<Vec, run> sizes;
  std::array<Vec, run> turns;
  for (Index lane = 0; lane < lanes; lane += kLanes) {
    Place next = place;
    for (Index first = 0; 2 * first < count; first += run) {
      const Index pairs = std::min(run, ceil_div(count, 2) - first);
      for (Index j = 0; j < pairs; ++j) {
        const Block x = block_at(stream, lane, first + j);
        sizes[j] = uniform(x.a, x.b);
        turns[j] = angle(uniform(x.c, x.d));
      }
      for (Index j = 0; j < pairs; ++j) sizes[j] = radius(sizes[j]);
      for (Index j = 0; j < pairs; ++j) {
        store(sizes[j] * hn::Cos(kTag, turns[j]), next() + lane);
        if (2 * (first + j) + 1 < count) store(sizes[j] * hn::Sin(kTag, turns[j]), next() + lane);
      }
    }
  }
}

void normal_columns(const Stream& stream, Index first, Index end, Lanes& out) {
  normals(stream, out.lanes(), out.rows() * (end - first),
          [&out, first, end, row = Index{0}, col = first]() mutable {
            double* cell = out(row, col);
            if (++col == end) {
              col = first;
              ++row;
            }
            return cell;
          });
}

void draw_normals(const Stream& stream, Index cols, Lanes& out) {
  normal_columns(stream, 0, cols, out);
}

void draw_bartlett(const Stream& stream, double df, Lanes& out) {
  const Index size = out.cols();
  normals(stream, out.lanes(), size * (size - 1) / 2,
          [&out, size, row = Index{0}, col = Index{0}]() mutable {
            if (++col == size) col = ++row + 1;
            return out(row, col);
          });
  const Stream diagonal{stream.key, stream.replication, Purpose::diagonal};
  for (Index j = 0; j < size; ++j) {
    const GammaSampler gamma((df - static_cast<double>(j)) / 2);
    for (Index lane = 0; lane < out.lanes(); lane += kLanes)
      store(gamma(diagonal, lane, j), out(j, j) + lane);
    for (double* cell = out(j, j); cell < out(j, j + 1); cell += kLanes)
      store(hn::Sqrt(all(2) * load(cell)), cell);
    std::fill(out(j, 0), out(j, j), 0.0);
  }
}

void draw_chi_squared(const Stream& stream, double df, Lanes& out) {
  const GammaSampler gamma(df / 2);
  for (Index row = 0; row < out.rows(); ++row) {
    for (Index lane = 0; lane < out.lanes(); lane += kLanes)
      store(all(2) * gamma(stream, lane, row), out(row) + lane);
  }
}

void draw_errors(const Stream& stream, const ErrorLaw& law, Lanes& rows) {
  using Kind = ErrorLaw::Kind;
  const Index last = rows.cols() - 1;
  const auto each = [&](auto error) HWY_ATTR {
    for (Index row = 0; row < rows.rows(); ++row) {
      for (Index lane = 0; lane < rows.lanes(); lane += kLanes) {
        store(error(row, lane, load(rows(row, last) + lane)), rows(row, last) + lane);
      }
    }
  };
  const double a = law.first;
  if (law.kind == Kind::t) {
    // Bailey's (1994) polar form, which needs no rejection.
    each([&](Index row, Index lane, Vec) HWY_ATTR {
      const Block x = block_at(stream, lane, row);
      return uniform(x.a, x.b);
    });
    each([&](Index, Index, Vec u) HWY_ATTR { return hn::Log(kTag, u) * all(-2 / a); });
    each([&](Index, Index, Vec e)
             HWY_ATTR { return all(a > 2 ? a - 2 : a) * hn::Expm1(kTag, hn::Min(e, all(700))); });
    return each([&](Index row, Index lane, Vec square) HWY_ATTR {
      const Block x = block_at(stream, lane, row);
      return hn::Sqrt(square) * hn::Cos(kTag, angle(uniform(x.c, x.d)));
    });
  }
  if (law.kind == Kind::skewed) {
    return each([&, gamma = GammaSampler(a), unit = 1 / std::sqrt(a)](Index row, Index lane, Vec)
                    HWY_ATTR { return (gamma(stream, lane, row) - all(a)) * all(unit); });
  }
  normal_columns(stream, last, last + 1, rows);
  if (law.kind == Kind::heteroscedastic) {
    each([&](Index row, Index lane, Vec e) HWY_ATTR {
      return e *
             exponential(hn::MulAdd(all(a / 2), load(rows(row, 0) + lane), all(law.second / 2)));
    });
  } else if (law.kind == Kind::ar1) {
    each([&, fresh = std::sqrt(1 - a * a)](Index row, Index lane, Vec e) HWY_ATTR {
      return row == 0 ? e : hn::MulAdd(all(a), load(rows(row - 1, last) + lane), all(fresh) * e);
    });
  } else if (law.kind == Kind::outliers) {
    const Stream choice{stream.key, stream.replication, Purpose::contamination};
    each([&](Index row, Index lane, Vec e) HWY_ATTR {
      const Block x = block_at(choice, lane, row);
      return hn::IfThenElse(uniform(x.a, x.b) < all(a), all(law.second) * e, e);
    });
  }
}

/// Selection sampling: each row is taken with the chance of those still wanted among those left.
void draw_subset(const Stream& stream, Index count, Lanes& out) {
  for (Index lane = 0; lane < out.lanes(); lane += kLanes) {
    Vec wanted = all(static_cast<double>(count));
    Pair u{};
    for (Index row = 0; row < out.rows(); ++row) {
      if (row % 2 == 0) u = Place{stream, lane, row}.uniforms();
      const Vec taken = one_where(u[row % 2] * all(static_cast<double>(out.rows() - row)) < wanted);
      store(taken, out(row) + lane);
      wanted -= taken;
    }
  }
}

/// Turns linear predictors into means. One that leaves a confined range stays just inside it.
void true_means(Family family, Lanes& y) {
  with_family(family, [&]<class Glm>(const Glm&) HWY_ATTR {
    for (double* cell = y(); cell < y(y.rows()); cell += kLanes) {
      Vec mean = Glm::G::mean(load(cell), zero()).value;
      if constexpr (Glm::confined) {
        mean = hn::IfThenElse(mean > zero(), mean, all(kEpsilon));
        mean = hn::Min(mean, all(Glm::facts.binary ? 1 - kEpsilon : 1e50));
      }
      store(mean, cell);
    }
  });
}

/// Replaces each mean by a draw.
template <class Draw>
HWY_INLINE void draw_pairs(const Stream& stream, Lanes& y, Draw draw) {
  for (Index lane = 0; lane < y.lanes(); lane += kLanes) {
    for (Index first = 0; first < y.rows(); first += 2) {
      const Index second = std::min(first + 1, y.rows() - 1);
      const Pair drawn =
          draw(Place{stream, lane, first}, Pair{load(y(first) + lane), load(y(second) + lane)});
      // An odd last row is both, and keeps the first draw.
      store(drawn[1], y(second) + lane);
      store(drawn[0], y(first) + lane);
    }
  }
}

__attribute__((flatten)) void draw_response(const Stream& stream, const ResponseLaw& law,
                                            const Lanes& x, const Lanes& beta, const Lanes* offsets,
                                            Lanes& y) {
  for (Index lane = 0; lane < x.lanes(); lane += kLanes) {
    for (Index row = 0; row < x.rows(); ++row) {
      Vec eta = all(law.intercept);
      for (Index j = 0; j < beta.rows(); ++j)
        eta = hn::MulAdd(load(x(row, j) + lane), load(beta(j) + lane), eta);
      store(offsets == nullptr ? eta : eta + load((*offsets)(row) + lane), y(row) + lane);
    }
  }
  true_means(law.family, y);
  if (law.trials > 1) {
    return draw_pairs(stream, y, [&](const Place& place, const Pair& chance) HWY_ATTR {
      const Pair events = binomial(place, chance, law.trials);
      return Pair{events[0] / all(law.trials), events[1] / all(law.trials)};
    });
  }
  // The draws do not depend on the link, so they are compiled for one alone.
  Family plain = law.family;
  plain.link = plain->links[0];
  with_family(plain, [&]<class Glm>(const Glm& glm) HWY_ATTR {
    if constexpr (std::is_same_v<typename Glm::G, LinkFunction<Glm::facts.links[0]>>) {
      draw_pairs(stream, y,
                 [glm, dispersion = law.dispersion](const Place& place, const Pair& mean)
                     HWY_ATTR { return glm.draw(place, mean, dispersion); });
    }
  });
}

RIDGELAB_END_TARGET_NAMESPACE

RIDGELAB_KERNEL(philox);
RIDGELAB_KERNEL(draw_normals);
RIDGELAB_KERNEL(draw_bartlett);
RIDGELAB_KERNEL(draw_chi_squared);
RIDGELAB_KERNEL(draw_errors);
RIDGELAB_KERNEL(draw_subset);
RIDGELAB_KERNEL(draw_response);
