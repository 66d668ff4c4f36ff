#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ridgelab/frame.h"
#include "ridgelab/result.h"
#include "ridgelab/run.h"

namespace ridgelab::cli {

/// What the caller knows of a column, as a saved model does of its predictors.
struct KnownColumn {
  enum class Kind {
    values,      ///< Numbers or dates. A word among them is a fault.
    factor,      ///< Categories. A spelling that is not one of `levels` becomes a new level.
    identifier,  ///< Text that is kept exactly as it is spelt.
  };

  std::string name;
  Kind kind = Kind::values;
  std::vector<std::string> levels;
};

/// What a file cannot always say of itself. Whatever is left empty is worked out from the file.
struct ReadOptions {
  std::string sheet;                 ///< A name, or a position counted from 1.
  std::string delimiter;             ///< One character, "tab" or "space".
  std::string decimal;               ///< "." or ",".
  std::string encoding;              ///< A name that iconv knows.
  std::string date_order;            ///< "dmy" or "mdy".
  int header = -1;                   ///< The row of the column names, from 1; 0 if there is none.
  std::vector<std::string> missing;  ///< Further spellings of a missing value.
  std::vector<std::string> text;     ///< Columns to keep as they are spelt, numbers and all.
  std::vector<std::string> mixed;    ///< Columns that are text if they hold any word.
  std::string totals;                ///< "keep" or "drop", for rows that may be totals.
  /// When this is set, nothing is guessed of these columns, and each row of data gives one row of
  /// the frame, even if its cells are empty. Of two entries for one column, the first counts.
  std::optional<std::vector<KnownColumn>> known;
  Run run;
};

struct Data {
  Frame frame;
  std::vector<Note> notes;
};

}  // namespace ridgelab::cli
