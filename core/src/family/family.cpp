#include "ridgelab/family.h"

#include <algorithm>

#include "ridgelab/catalogue.h"
#include "ridgelab/text.h"

namespace ridgelab {

std::string_view Family::model() const {
  if (linear()) return "linear";
  return link == Link::logit ? "logistic" : (*this)->title;
}

std::string_view Family::ratios() const {
  if (link == Link::logit) return "Odds ratios";
  return link == Link::log ? (*this)->ratios : "";
}

template <>
std::vector<std::string> names_of<Family>() {
  std::vector<std::string> names;
  for (const Distribution& distribution : distributions()) names.emplace_back(distribution.name);
  return names;
}

std::string name_of(Family family) {
  std::vector<std::string> given;
  if (family.link != family->links[0]) given.push_back("link=" + name_of(family.link));
  if (!family->shape.empty()) given.push_back(fmt::format("{}={}", family->shape, family.shape));
  if (given.empty()) return std::string(family->name);
  return fmt::format("{}({})", family->name, fmt::join(given, ", "));
}

template <>
Family from_name<Family>(std::string_view name) {
  const std::string_view head = name.substr(0, name.find('('));
  const auto found = std::ranges::find(distributions(), head, &Distribution::name);
  if (found == distributions().end())
    throw InputError(unknown_name("family", head, names_of<Family>()));
  Family family{static_cast<int>(found - distributions().begin()), found->links[0]};
  if (head == name) return family;
  for (const auto& [key, value] : split_method(name).arguments) {
    if (!key.empty() && key == found->shape) {
      family.shape = number_in(value);
      continue;
    }
    if (key != "link")
      refuse("the {} family has no argument '{}'", head, key.empty() ? value : key);
    std::vector<std::string> links;
    for (const Link link : found->links) links.push_back(name_of(link));
    if (std::ranges::count(links, value) == 0)
      refuse("the {} family has only the {} link here, not {}", head, fmt::join(links, " or "),
             value);
    family.link = from_name<Link>(value);
  }
  return family;
}

}  // namespace ridgelab
