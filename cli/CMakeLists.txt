ridgelab_dependency(CLI11 https://github.com/CLIUtils/CLI11.git v2.1.2)
find_package(PkgConfig REQUIRED)

# The target gets the module's headers and, as a macro, the file for read/late_library.h to load.
# Nothing is linked, so the Debian package is told of the library here.
function(load_late target module macro)
  pkg_check_modules(${macro} REQUIRED ${module})
  list(GET ${macro}_LINK_LIBRARIES 0 link)
  file(READ_SYMLINK ${link} soname)
  cmake_path(REPLACE_FILENAME link ${soname})
  target_compile_definitions(${target} PRIVATE ${macro}="${link}")
  target_include_directories(${target} SYSTEM PRIVATE ${${macro}_INCLUDE_DIRS})
  string(REPLACE .so. "" package ${soname})
  set_property(GLOBAL APPEND PROPERTY late_packages ${package})
endfunction()

add_subdirectory(read)
add_subdirectory(report)
add_subdirectory(reproduce)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(ridgelab ${sources})
target_link_libraries(ridgelab
  PRIVATE ridgelab::io ridgelab_read ridgelab_report ridgelab_reproduce CLI11::CLI11 fmt::fmt)
target_include_directories(ridgelab PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
load_late(ridgelab xlsxwriter LIBXLSXWRITER)
# One unit, because CLI11 is slow to compile and every command includes it.
set_target_properties(ridgelab PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(ridgelab PRIVATE $<$<CONFIG:Release>:-O1>)
