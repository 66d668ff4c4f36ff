#include "linalg/matrix.h"

#include <cassert>

#include "base/huge_pages.h"
#include "linalg/summary.h"
#include "ridgelab/parallel.h"
#include "simd/products.h"

namespace ridgelab {
namespace {

constexpr Index kRowsAtOnce = 256;

}  // namespace

Panels to_panels(const MatrixView& matrix) {
  Panels panels(matrix.rows(), matrix.cols());
  for (Index first = 0; first < matrix.cols(); first += kWide) {
    const Index width = std::min(kWide, matrix.cols() - first);
    double* row = panels.strip(first / kWide);
    for (Index i = 0; i < matrix.rows(); ++i, row += kWide) {
      for (Index j = 0; j < width; ++j) row[j] = matrix(i, first + j);
    }
  }
  return panels;
}

Matrix to_matrix(const Panels& panels) {
  Matrix matrix(panels.rows(), panels.cols());
  prefer_huge_pages(matrix.data(), matrix.size());
  for (Index j = 0; j < matrix.cols(); ++j) {
    const double* column = panels.strip(j / kWide) + j % kWide;
    for (Index i = 0; i < matrix.rows(); ++i) matrix(i, j) = column[i * kWide];
  }
  return matrix;
}

Matrix to_symmetric(const Panels& upper) {
  assert(upper.rows() == upper.cols());
  Matrix matrix = to_matrix(upper);
  for (Index first = 0; first < matrix.cols(); first += kWide) {
    for (Index i = 0; i < std::min(first + kWide, matrix.cols()); ++i) {
      for (Index j = std::max(first, i + 1); j < std::min(first + kWide, matrix.cols()); ++j) {
        matrix(j, i) = matrix(i, j);
      }
    }
  }
  return matrix;
}

Buffer to_buffer(const Vector& vector) {
  Buffer buffer(padded(vector.size()));
  std::copy(vector.begin(), vector.end(), buffer.begin());
  return buffer;
}

Matrix product(const MatrixView& a, const MatrixView& b, const Run& run) {
  assert(a.cols() == b.rows());
  if (b.cols() == 1) return a * b.col(0);
  if (a.rows() == 1) return (b.transpose() * Vector(a.transpose())).transpose();
  const Panels right = to_panels(b);
  Matrix result(a.rows(), b.cols());
  parallel_for(run, ceil_div(a.rows(), kRowsAtOnce), [&](Index task, int /*worker*/) {
    const Index first = task * kRowsAtOnce;
    const Index count = std::min(kRowsAtOnce, a.rows() - first);
    Panels part = Panels::unfilled(count, b.cols());
    simd::multiply(to_panels(a.middleRows(first, count)), right, part);
    result.middleRows(first, count) = to_matrix(part);
  });
  return result;
}

Matrix gram(const MatrixView& a, const Run& run) {
  const auto read = [&](Index block, Panels& rows) {
    const Index first = block * kRowsAtOnce;
    rows = to_panels(a.middleRows(first, std::min(kRowsAtOnce, a.rows() - first)));
  };
  const BlockSource rows{a.cols(), ceil_div(a.rows(), kRowsAtOnce), std::min(kRowsAtOnce, a.rows()),
                         read};
  return std::move(cross_products(rows, 1, run).front());
}

Matrix triangular_factor(const MatrixView& a) {
  Panels r(a.cols(), a.cols());
  for (Index first = 0; first < a.rows(); first += kRowsAtOnce) {
    Panels block = to_panels(a.middleRows(first, std::min(kRowsAtOnce, a.rows() - first)));
    simd::absorb_rows(r, block);
  }
  return to_matrix(r);
}

Matrix stacked_root(const MatrixView& r, const MatrixView& rows) {
  assert(r.rows() == r.cols() && rows.cols() == r.cols());
  Panels root = to_panels(r);
  Panels more = to_panels(rows);
  simd::absorb_rows(root, more);
  return to_matrix(root);
}

Matrix stacked(const MatrixView& top, const MatrixView& bottom) {
  if (top.rows() == 0 || bottom.rows() == 0) return top.rows() == 0 ? bottom : top;
  return (Matrix(top.rows() + bottom.rows(), top.cols()) << top, bottom).finished();
}

Matrix solve_upper(const MatrixView& r, const MatrixView& b) {
  assert(r.rows() == r.cols() && b.rows() == r.rows());
  Matrix x = b;
  for (auto column : x.colwise()) r.triangularView<Eigen::Upper>().solveInPlace(column);
  return x;
}

Matrix solve_upper_transposed(const MatrixView& r, const MatrixView& b) {
  assert(r.rows() == r.cols() && b.rows() == r.rows());
  Matrix x = b;
  for (auto column : x.colwise()) r.transpose().triangularView<Eigen::Lower>().solveInPlace(column);
  return x;
}

}  // namespace ridgelab
