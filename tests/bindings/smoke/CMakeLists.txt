# One test of each binding, on the library that `cargo test` has just built. It installs nothing, so
# after a change to the Rust it only links again.
cmake_minimum_required(VERSION 3.26)
project(smoke LANGUAGES C CXX Fortran)
enable_testing()
get_filename_component(root ../../.. ABSOLUTE)
add_compile_options(-Wall -Wextra -Werror)

add_library(hotexpr::hotexpr SHARED IMPORTED)
set_target_properties(hotexpr::hotexpr PROPERTIES
  IMPORTED_LOCATION "${LIBRARY}" IMPORTED_NO_SONAME ON INTERFACE_INCLUDE_DIRECTORIES "${root}/include")
add_library(hotexpr::static ALIAS hotexpr::hotexpr)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

add_executable(cpp ../cpp/functions.cpp)
target_compile_features(cpp PRIVATE cxx_std_17)
target_link_libraries(cpp PRIVATE hotexpr::hotexpr)
add_test(NAME cpp COMMAND cpp)

include("${root}/cmake/hotexpr-fortran.cmake")
hotexpr_add_fortran("${root}/bindings/fortran/src")
add_executable(fortran ../fortran/functions.f90)
target_compile_options(fortran PRIVATE -Wno-compare-reals -fopenmp)
target_link_libraries(fortran PRIVATE hotexpr::fortran -fopenmp)
add_test(NAME fortran COMMAND fortran)

# The package is laid out as in a wheel, from links to its sources.
set(package "${PROJECT_BINARY_DIR}/python/hotexpr")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS "${root}/bindings/python/hotexpr/*.py")
foreach(file IN LISTS modules LIBRARY)
  get_filename_component(name "${file}" NAME)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
Python_add_library(_arrays MODULE USE_SABI 3.11 WITH_SOABI "${root}/bindings/python/hotexpr/_arrays.c")
target_include_directories(_arrays PRIVATE "${root}/include")
set_target_properties(_arrays PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
add_test(NAME python WORKING_DIRECTORY "${root}/tests/bindings/python"
  COMMAND Python::Interpreter -m pytest -q -Werror --confcutdir . test_programs.py test_numbers.py test_pickles.py)
set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
