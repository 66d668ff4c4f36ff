#include <algorithm>

#include "cli/read/cells/unicode.h"
#include "cli/read/labelled/labelled.h"
#include "cli/read/limits.h"
#include "ridgelab/names.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

// The layout is that of SAS's technical paper TS-140: records of 80 bytes, three for the library,
// and then for each member some headers and its rows, padded with blanks.
constexpr std::size_t record_size = 80;
constexpr std::size_t library_size = 3 * record_size;

struct Member {
  std::string name;
  std::size_t begin = 0, rows_begin = 0, end = 0;
};

std::vector<Member> members_of(std::string_view file) {
  constexpr std::string_view header = "HEADER RECORD*******";
  std::vector<Member> members;
  for (std::size_t at = library_size; at < file.size(); at += record_size) {
    if (!file.substr(at).starts_with(header)) continue;
    const std::string_view kind = file.substr(at + header.size(), 8);
    if (kind == "MEMBER  " || kind == "MEMBV8  ") {
      if (!members.empty()) members.back().end = at;
      const std::size_t name_at = std::min(at + 2 * record_size + 8, file.size());
      const std::string_view name = trimmed(file.substr(name_at, kind == "MEMBER  " ? 8 : 32));
      members.push_back({is_utf8(name) ? excerpt(name) : "", at, 0, file.size()});
    } else if (kind.starts_with("OBS") && !members.empty()) {
      members.back().rows_begin = at + record_size;
    }
  }
  return members;
}

const Member& chosen_member(const std::vector<Member>& members, const std::string& wanted,
                            std::vector<Note>& notes) {
  std::vector<std::string> names;
  for (const Member& member : members) {
    names.push_back(member.name);
    if (!wanted.empty() &&
        (folded(member.name) == folded(wanted) || std::to_string(names.size()) == wanted)) {
      return member;
    }
  }
  if (!wanted.empty()) throw InputError(unknown_name("table", wanted, names));
  if (members.size() > 1) {
    notes.push_back({"sheet", fmt::format("Read the table {}; --sheet chooses among {}.", names[0],
                                          listed(names))});
  }
  return members.front();
}

}  // namespace

void load_transport(Dataset& dataset, const Bytes& bytes, const ReadOptions& options,
                    std::vector<Note>& notes) {
  constexpr auto cut_short = "the SAS transport file is cut short";
  require_memory(2 * static_cast<double>(bytes.size()));
  std::string file = bytes.read(0, bytes.size());
  const std::vector<Member> members = members_of(file);
  if (file.size() % record_size != 0 || members.empty()) refuse(cut_short);
  const Member& member = chosen_member(members, options.sheet, notes);
  if (member.rows_begin == 0) refuse(cut_short);
  file.erase(member.end).erase(library_size, member.begin - library_size);
  dataset.load(Bytes(std::move(file)), Package::sas_transport, options.encoding);

  std::size_t rows_end = member.rows_begin;
  for (const Variable& variable : dataset.variables) rows_end += variable.width * variable.size();
  const std::string padding = bytes.read(rows_end, member.end - std::min(rows_end, member.end));
  if (padding.find_first_not_of(std::string_view(" \0", 2)) != std::string::npos) refuse(cut_short);
}

}  // namespace ridgelab::cli
