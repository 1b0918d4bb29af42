# The install tree, in which every path is relative so that it can be moved, and its tarball.

include(CMakePackageConfigHelpers)
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/hotexpr")
set(fortran_dir "${CMAKE_INSTALL_DATADIR}/hotexpr/fortran")
set(doc_dir "${CMAKE_INSTALL_DATADIR}/doc/hotexpr")

install(TARGETS hotexpr hotexpr_static hotexpr_muparser hotexpr_muparser_static EXPORT hotexpr-targets)
install(EXPORT hotexpr-targets NAMESPACE hotexpr:: DESTINATION "${config_dir}")
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY bindings/fortran/src DESTINATION "${fortran_dir}")
install(FILES bindings/fortran/fpm.toml DESTINATION "${fortran_dir}")
install(FILES LICENSE-APACHE LICENSE-MIT data/sobol/NOTICE DESTINATION "${doc_dir}")
# A folder of the crates' licences, which `./dev package` collects.
if(HOTEXPR_NOTICES)
  install(DIRECTORY "${HOTEXPR_NOTICES}/" DESTINATION "${doc_dir}/third-party")
endif()

configure_package_config_file(cmake/hotexpr-config.cmake.in package/hotexpr-config.cmake
  INSTALL_DESTINATION "${config_dir}" PATH_VARS fortran_dir)
write_basic_package_version_file(package/hotexpr-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(FILES cmake/hotexpr-fortran.cmake
  "${PROJECT_BINARY_DIR}/package/hotexpr-config.cmake"
  "${PROJECT_BINARY_DIR}/package/hotexpr-config-version.cmake"
  DESTINATION "${config_dir}")

file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH lib_to_fortran
  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/hotexpr/fortran")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
configure_file(cmake/hotexpr.pc.in package/hotexpr.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/hotexpr.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(is_top_level)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
