#include "io/document/keys.h"
#include "io/option_table.h"
#include "io/study/study_file.h"

namespace ridgelab::io {

Study read_study(const Entry& table, const DataReader& read_data, const Path& folder) {
  Keys keys(table);
  Study study;
  keys.read("family", study.family);
  keys.read("replications", study.replications);
  keys.read("precision", study.precision);
  keys.read("seed", study.seed);
  keys.read("methods", study.methods);
  keys.read("measures", study.measures);
  keys.read("rank_by", study.rank_by);
  keys.read("intervals", study.intervals);
  keys.read("level", study.level);
  keys.read("folds", study.folds);
  keys.read("sampling", study.sampling);
  rule_options(study.options, keys);
  const auto designs = keys.find("design");
  keys.refuse_others();
  if (!designs) table.fail("a study needs a [design]");
  for (const Entry& design : designs->items()) {
    study.designs.push_back(read_design(design, read_data, folder));
  }
  return study;
}

bool is_json(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n\uFEFF");
  return first != std::string_view::npos && text[first] == '{';
}

Entry parse_document(std::string_view text, const Path& source) {
  return (is_json(text) ? Entry::from_json : Entry::from_toml)(text, source.string());
}

Study parse_study(std::string_view text, const DataReader& read_data, const Path& source) {
  return read_study(parse_document(text, source), read_data, source.parent_path());
}

}  // namespace ridgelab::io
