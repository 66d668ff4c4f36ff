#include "ridgelab/family.h"

#include <algorithm>
#include <cmath>

#include "ridgelab/catalogue.h"
#include "ridgelab/text.h"

namespace ridgelab {

namespace {

constexpr std::string_view kQuasi = "quasi";
constexpr std::string_view kMultinomial = "multinomial";

/// The family of this name under its default link.
Family plain_family(std::string_view name) {
  if (name == kMultinomial)
    return {.number = Family::binomial.number, .link = Link::logit, .multinomial = true};
  const bool quasi = name.starts_with(kQuasi);
  const auto found = std::ranges::find(distributions(), name.substr(quasi ? kQuasi.size() : 0),
                                       &Distribution::name);
  if (found == distributions().end() || (quasi && !found->has_quasi))
    throw InputError(unknown_name("family", name, names_of<Family>()));
  return {static_cast<int>(found - distributions().begin()), found->links[0], found->shape.preset,
          quasi};
}

double shape_from(const std::string& text, const Distribution& distribution) {
  const ShapeParameter& shape = distribution.shape;
  const double value = number_in(text);
  if (value > shape.low && value < shape.high) return value;
  refuse("the {} of the {} family is {}, not {}", shape.name, distribution.name,
         std::isinf(shape.high) ? "a positive number"
                                : fmt::format("above {} and below {}", shape.low, shape.high),
         text);
}

Link link_from(const std::string& text, const Distribution& distribution) {
  std::vector<std::string> links;
  for (const Link link : distribution.links) links.push_back(name_of(link));
  if (std::ranges::count(links, text) == 0)
    refuse("the {} family takes the {} link, not {}", distribution.name, fmt::join(links, " or "),
           text);
  return from_name<Link>(text);
}

}  // namespace

std::string_view Family::model() const {
  if (linear()) return "linear";
  if (multinomial) return kMultinomial;
  if ((*this)->binary && link == Link::logit) return "logistic";
  return (*this)->binary && link == Link::probit ? "probit" : (*this)->title;
}

std::string_view Family::ratios() const {
  if (link == Link::logit) return "Odds ratios";
  if (link == Link::cloglog && (*this)->binary) return "Hazard ratios";
  return link == Link::log ? (*this)->ratios : "";
}

template <>
std::vector<std::string> names_of<Family>() {
  std::vector<std::string> names;
  for (const Distribution& distribution : distributions()) names.emplace_back(distribution.name);
  for (const Distribution& distribution : distributions()) {
    if (distribution.has_quasi) names.push_back(fmt::format("{}{}", kQuasi, distribution.name));
  }
  names.emplace_back(kMultinomial);
  return names;
}

std::string name_of(Family family) {
  if (family.multinomial) return std::string(kMultinomial);
  std::string name = fmt::format("{}{}", family.quasi ? kQuasi : "", family->name);
  std::vector<std::string> given;
  if (family.link != family->links[0]) given.push_back("link=" + name_of(family.link));
  if (family.shape != 0) given.push_back(fmt::format("{}={}", family->shape.name, family.shape));
  return given.empty() ? name : fmt::format("{}({})", name, fmt::join(given, ", "));
}

template <>
Family from_name<Family>(std::string_view name) {
  const std::string_view head = name.substr(0, name.find('('));
  Family family = plain_family(head);
  if (head == name) return family;
  for (const auto& [key, value] : split_method(name).arguments) {
    const std::string_view shape = family->shape.name;
    if (family.multinomial) {
      if (key != "link" || value != "logit") refuse("the multinomial family takes only link=logit");
    } else if (key == "link") {
      family.link = link_from(value, *family);
    } else if (!key.empty() && key == shape) {
      family.shape = shape_from(value, *family);
    } else {
      refuse("the {} family has no argument '{}'; it takes link={}", head,
             key.empty() ? value : key, shape.empty() ? "" : fmt::format(" and {}=", shape));
    }
  }
  return family;
}

}  // namespace ridgelab
