include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ridgelab ridgelab_core)
install(DIRECTORY core/include/ridgelab TYPE INCLUDE)
install(DIRECTORY docs examples TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ridgelab)
configure_package_config_file(cmake/ridgelabConfig.cmake.in ridgelabConfig.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(ridgelabConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ridgelabConfig.cmake
              ${PROJECT_BINARY_DIR}/ridgelabConfigVersion.cmake
        DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT ridgelab)
set(CPACK_PACKAGE_DESCRIPTION
    "Diagnoses collinearity, fits and compares shrinkage estimators, and runs Monte Carlo studies.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev")
include(CPack)
