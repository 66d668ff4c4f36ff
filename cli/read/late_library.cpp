#include "cli/read/late_library.h"

#include <dlfcn.h>

#include <stdexcept>

namespace ridgelab::cli {

void* late_function(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) throw std::runtime_error(dlerror());
  return function;
}

}  // namespace ridgelab::cli
