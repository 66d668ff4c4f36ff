#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/study/run_study.h"
#include "ridgelab/frame.h"
#include "ridgelab/model.h"
#include "ridgelab/study.h"

/// What the bindings to Python and R have in common.
namespace ridgelab::io {

/// Adds a view of each column of a matrix. Strides count values.
void add_matrix(Frame& frame, const double* values, std::ptrdiff_t row_stride,
                std::ptrdiff_t column_stride, std::vector<std::string> names);
void add_matrix(Frame& frame, const float* values, std::ptrdiff_t row_stride,
                std::ptrdiff_t column_stride, std::vector<std::string> names);

/// Checks a sparse matrix whose arrays hold `stored` entries, and adds a view of each column.
void add_matrix(Frame& frame, SparseRows matrix, std::ptrdiff_t stored,
                std::vector<std::string> names);

/// Adds a column of a type that cannot be read, which is an error only if it is used.
void add_unreadable(Frame& frame, const std::string& name);

/// Whether a column has exactly this name.
bool has_column(const Frame& frame, std::string_view name);

/// The name of the column that a variable given beside the frame is: one with the same values,
/// and the same name if the variable has one. Constant values alone prove nothing.
std::optional<std::string> column_holding(const Frame& frame, const Column& variable);

/// A free name for a variable that is given beside the frame. `own` is the name it has, if any.
std::string name_for_variable(const Frame& frame, const std::string& role, const std::string& own);

/// Throws `InputError` unless a variable of this length has a value for each row.
void check_length(const Frame& frame, const std::string& name, std::size_t length);

/// What the columns of an array without names are to a model: its terms in order, or x1, x2, ...
/// if those are its terms. Nothing if a term is a formula, whose input a column may be or not.
std::optional<std::vector<std::string>> columns_by_place(const Model& model);

/// x1, x2, ...
std::vector<std::string> default_names(std::size_t count);

/// As `run_study`, but what that reports through `notify` is added to the result's notes.
Result run_study_with_notes(const Study& study, StudyRun options);

/// The data of one replication, as a result with the table `data`.
Result replication_result(const Study& study, std::int64_t cell, std::int64_t number);

/// Does `work`, which runs under `run`, and gives the host a turn ten times a second. What `poll`
/// throws, such as the host's interrupt, is thrown from here once the workers have stopped.
template <class Work>
auto polling(Run& run, const std::function<void(double share)>& poll, const Work& work) {
  using Clock = std::chrono::steady_clock;
  std::exception_ptr thrown;
  Clock::time_point last = Clock::now();
  run.progress = [&](double share) {
    if (!thrown && Clock::now() - last >= std::chrono::milliseconds(100)) {
      try {
        poll(share);
      } catch (...) {
        thrown = std::current_exception();
      }
      last = Clock::now();
    }
    return !thrown;
  };
  try {
    auto result = work();
    if (!thrown) return result;
  } catch (...) {
    if (!thrown) throw;
  }
  std::rethrow_exception(thrown);
}

}  // namespace ridgelab::io
