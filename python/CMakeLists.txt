find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE ridgelab::io)
# Highway's library comes with its headers, but nothing in it is called.
target_link_options(_core PRIVATE LINKER:$<IF:$<PLATFORM_ID:Darwin>,-dead_strip_dylibs,--as-needed>)

install(TARGETS _core LIBRARY DESTINATION ridgelab)
