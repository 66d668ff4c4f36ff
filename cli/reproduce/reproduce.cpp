#include "cli/reproduce/reproduction.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {

Result reproduce(Paper paper, const ReproduceOptions& options) {
  if (paper != Paper::mohamad && !options.data.empty()) {
    refuse("--data serves the examples of {}; {} takes none", name_of(Paper::mohamad),
           name_of(paper));
  }
  papers::Reproduction work(paper, options);
  // In the order of `Paper`.
  constexpr std::array reproductions{papers::reproduce_obadina, papers::reproduce_alabi,
                                     papers::reproduce_mohamad, papers::reproduce_ogunnusi};
  reproductions.at(static_cast<std::size_t>(paper))(work);
  return work.finish();
}

}  // namespace ridgelab::cli
