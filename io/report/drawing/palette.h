#pragma once

#include <array>

#include "io/report/drawing/canvas.h"

namespace ridgelab::report {

/// Okabe and Ito's colours, less the yellow. Dashes and markers tell them apart in grey too.
inline constexpr auto kPens = std::to_array<Pen>({
    {"#0072b2", 1.8, "", Marker::circle},
    {"#d55e00", 1.8, "7 2.5", Marker::square},
    {"#009e73", 1.8, "2 2", Marker::triangle},
    {"#cc79a7", 1.8, "9 2 2 2", Marker::diamond},
    {"#e69f00", 1.8, "", Marker::wedge},
    {"#56b4e9", 1.8, "4 3", Marker::cross},
    {kInk, 1.2, "", Marker::ring},
});

/// For the series that are too many to name.
inline constexpr Pen kCrowdPen{"#c4c4c4", 0.7};
inline constexpr Pen kGuidePen{"#555555", 1, "4 3"};

/// From dark to light, so that the order needs no sense of colour.
inline constexpr auto kShades = std::to_array<std::string_view>(
    {"#06254a", "#1565a8", "#62a8d6", "#aed2e8", "#d9e8f2", "#f1f1f1"});

}  // namespace ridgelab::report
