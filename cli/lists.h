#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ridgelab/frame.h"

namespace ridgelab::cli {

/// At each `mark` outside brackets and quotes: "log(a), pow(b,2)" has two parts, which are trimmed.
std::vector<std::string> split_outside(std::string_view text, char mark);

/// At commas. An argument that is the name of one of `data`'s columns stays whole.
std::vector<std::string> split_lists(const std::vector<std::string>& arguments,
                                     const Frame& data = {});

/// Adds an argument of the form "name=formula". `option` names it in messages.
void define(std::map<std::string, std::string>& formulas, const std::string& argument,
            std::string_view option);

}  // namespace ridgelab::cli
