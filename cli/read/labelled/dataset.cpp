#include <readstat.h>

#include <array>
#include <cmath>
#include <exception>
#include <memory>

#include "cli/read/cells/unicode.h"
#include "cli/read/labelled/labelled.h"
#include "cli/read/limits.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

struct Loading {
  Dataset& dataset;
  const Bytes& bytes;
  readstat_off_t position = 0;
  std::size_t cells = 0;
  std::exception_ptr failure;
};

/// Exceptions must not pass through ReadStat, which is C.
template <class Step>
int guarded(void* context, const Step& step) {
  Loading& loading = *static_cast<Loading*>(context);
  try {
    step(loading);
    return READSTAT_HANDLER_OK;
  } catch (...) {
    loading.failure = std::current_exception();
    return READSTAT_HANDLER_ABORT;
  }
}

std::string text_of(const char* text) {
  if (text == nullptr) return {};
  if (!is_utf8(text))
    refuse("the file's text is not in the encoding that it states; pass --encoding");
  return std::string(stripped(text));
}

int on_variable(int /*index*/, readstat_variable_t* variable, const char* labels, void* context) {
  return guarded(context, [&](Loading& loading) {
    loading.dataset.variables.push_back(
        {.name = composed(text_of(readstat_variable_get_name(variable))),
         .format = folded(text_of(readstat_variable_get_format(variable))),
         .label_set = text_of(labels),
         .is_text = readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_STRING,
         .width = readstat_variable_get_storage_width(variable)});
    require_columns(loading.dataset.variables.size());
  });
}

int on_value(int /*row*/, readstat_variable_t* source, readstat_value_t value, void* context) {
  return guarded(context, [&](Loading& loading) {
    constexpr double bytes_per_cell = 4 * sizeof(double);
    require_memory(bytes_per_cell * static_cast<double>(++loading.cells));
    Variable& variable = loading.dataset.variables.at(readstat_variable_get_index(source));
    const bool missing = readstat_value_is_missing(value, source) != 0;
    if (variable.is_text) {
      variable.texts.push_back(missing ? "" : text_of(readstat_string_value(value)));
    } else {
      variable.numbers.push_back(missing ? no_value : readstat_double_value(value));
    }
  });
}

int on_label(const char* set, readstat_value_t value, const char* label, void* context) {
  return guarded(context, [&](Loading& loading) {
    LabelSet& labels = loading.dataset.label_sets[text_of(set)];
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
      labels.of_texts[text_of(readstat_string_value(value))] = text_of(label);
    } else if (readstat_value_is_missing(value, nullptr) == 0 &&
               !std::isnan(readstat_double_value(value))) {
      labels.of_numbers[readstat_double_value(value)] = text_of(label);
    }
  });
}

readstat_off_t on_seek(readstat_off_t offset, readstat_io_flags_t whence, void* context) {
  Loading& loading = *static_cast<Loading*>(context);
  const auto size = static_cast<readstat_off_t>(loading.bytes.size());
  const std::array<readstat_off_t, 3> origins{0, loading.position, size};
  const readstat_off_t origin = origins.at(whence);
  if (offset < -origin || offset > size - origin) return -1;
  return loading.position = origin + offset;
}

ssize_t on_read(void* to, std::size_t length, void* context) {
  ssize_t got = -1;
  guarded(context, [&](Loading& loading) {
    got =
        static_cast<ssize_t>(loading.bytes.copy(loading.position, length, static_cast<char*>(to)));
    loading.position += got;
  });
  return got;
}

}  // namespace

void Dataset::load(const Bytes& bytes, Package package, const std::string& encoding) {
  constexpr std::array parsers{readstat_parse_sav,   readstat_parse_por,
                               readstat_parse_dta,   readstat_parse_sas7bdat,
                               readstat_parse_xport, readstat_parse_sas7bcat};
  constexpr std::array names{"SPSS", "SPSS portable", "Stata",
                             "SAS",  "SAS transport", "SAS catalogue"};

  Loading loading{*this, bytes};
  const std::unique_ptr<readstat_parser_t, decltype(&readstat_parser_free)> owner(
      readstat_parser_init(), readstat_parser_free);
  readstat_parser_t* parser = owner.get();
  readstat_set_variable_handler(parser, on_variable);
  readstat_set_value_handler(parser, on_value);
  readstat_set_value_label_handler(parser, on_label);
  readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
  readstat_set_close_handler(parser, [](void*) { return 0; });
  readstat_set_update_handler(
      parser, [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
  readstat_set_seek_handler(parser, on_seek);
  readstat_set_read_handler(parser, on_read);
  readstat_set_io_ctx(parser, &loading);
  if (!encoding.empty()) readstat_set_file_character_encoding(parser, encoding.c_str());

  const auto kind = static_cast<std::size_t>(package);
  const readstat_error_t error = parsers.at(kind)(parser, "", &loading);
  if (loading.failure) std::rethrow_exception(loading.failure);
  if (error != READSTAT_OK)
    refuse("the {} file cannot be read: {}", names.at(kind), readstat_error_message(error));
}

}  // namespace ridgelab::cli
