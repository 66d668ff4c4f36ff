#include "cli/read/workbook/workbook.h"

#include <filesystem>

#include "cli/read/cells/unicode.h"
#include "cli/read/workbook/archive.h"
#include "ridgelab/names.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {
namespace {

/// The parts that one part refers to, each under its id and under its kind, such as "styles".
std::map<std::string, std::string> related_parts(Archive& archive,
                                                 const std::filesystem::path& part) {
  const std::filesystem::path folder = part.parent_path();
  const pugi::xml_document list =
      parse_xml(archive.read(folder / "_rels" / (part.filename() += ".rels")));
  std::map<std::string, std::string> parts;
  for (const pugi::xml_node link : list.document_element().children("Relationship")) {
    const std::string target =
        (folder / link.attribute("Target").value()).lexically_normal().relative_path();
    parts[link.attribute("Id").value()] = target;
    parts[std::filesystem::path(link.attribute("Type").value()).filename()] = target;
  }
  return parts;
}

struct Tab {
  std::string name;
  std::string part;
  bool hidden;
};

const Tab& named_tab(const std::vector<Tab>& tabs, const std::string& wanted) {
  std::vector<std::string> names;
  for (const Tab& tab : tabs) {
    if (caseless(tab.name) == caseless(wanted)) return tab;
    names.push_back(tab.name);
  }
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    if (std::to_string(i + 1) == wanted) return tabs[i];
  }
  throw InputError(unknown_name("sheet", wanted, names));
}

Data read_tab(const Sheet& sheet, const Tab& chosen, const std::vector<Tab>& tabs,
              const ReadOptions& options) {
  std::vector<std::string> others;
  for (const Tab& tab : tabs) {
    if (&tab != &chosen && !tab.hidden) others.push_back(fmt::format("'{}'", tab.name));
  }
  if (others.empty() || !options.sheet.empty()) return sheet.read(options);
  const std::string choice = fmt::format("--sheet chooses {} instead",
                                         others.size() > 1 ? "among " + listed(others) : others[0]);
  try {
    Data data = sheet.read(options);
    data.notes.insert(data.notes.begin(),
                      {"sheet", fmt::format("Read the sheet '{}'; {}.", chosen.name, choice)});
    return data;
  } catch (const InputError& error) {
    refuse("in the sheet '{}', {} ({})", chosen.name, error.what(), choice);
  }
}

}  // namespace

Data read_workbook(const Bytes& bytes, const ReadOptions& options) {
  Archive archive(bytes);
  if (archive.has("content.xml"))
    refuse("OpenDocument files (.ods) cannot be read; save the sheet as .xlsx or CSV");
  if (archive.has("xl/workbook.bin"))
    refuse("binary workbooks (.xlsb) cannot be read; save the sheet as .xlsx or CSV");
  const std::string main_part = related_parts(archive, "")["officeDocument"];
  const pugi::xml_document document = parse_xml(archive.read(main_part));
  const pugi::xml_node book = document.child("workbook");
  if (book.empty())
    refuse("the file is a zip archive but not an Excel workbook; unpack the table in it");

  auto parts = related_parts(archive, main_part);
  std::vector<Tab> tabs;
  for (const pugi::xml_node sheet : book.child("sheets").children("sheet")) {
    const pugi::xml_attribute id = sheet.find_attribute(
        [](pugi::xml_attribute a) { return std::string_view(a.name()).ends_with(":id"); });
    tabs.push_back({sheet.attribute("name").value(), parts[id.value()],
                    std::string_view(sheet.attribute("state").as_string("visible")) != "visible"});
  }
  const Lookups lookups(archive.read(parts["sharedStrings"]), archive.read(parts["styles"]),
                        book.child("workbookPr").attribute("date1904").as_bool());

  const Tab* chosen = options.sheet.empty() ? nullptr : &named_tab(tabs, options.sheet);
  for (const Tab& tab : tabs) {
    if (tab.hidden || !options.sheet.empty()) continue;
    const Sheet sheet(archive.read(tab.part), lookups);
    if (sheet.has_numbers()) return read_tab(sheet, tab, tabs, options);
    if (chosen == nullptr && !sheet.empty()) chosen = &tab;
  }
  if (chosen == nullptr) refuse("the workbook holds no table");
  return read_tab(Sheet(archive.read(chosen->part), lookups), *chosen, tabs, options);
}

}  // namespace ridgelab::cli
