#include "cli/reproduce/reproduce.h"

#include "cli/reproduce/reproduction.h"
#include "ridgelab/text.h"

namespace ridgelab::cli {

Result reproduce(Paper paper, const ReproduceOptions& options) {
  if (paper != Paper::mohamad && !options.data.empty()) {
    refuse("--data serves the examples of {}; {} takes none", name_of(Paper::mohamad),
           name_of(paper));
  }
  papers::Reproduction work(paper, options);
  switch (paper) {
    case Paper::obadina:
      reproduce_obadina(work);
      break;
    case Paper::alabi:
      reproduce_alabi(work);
      break;
    case Paper::mohamad:
      reproduce_mohamad_examples(work);
      reproduce_mohamad_studies(work);
      break;
    case Paper::ogunnusi:
      reproduce_ogunnusi(work);
      break;
  }
  return work.finish();
}

}  // namespace ridgelab::cli
