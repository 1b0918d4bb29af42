cmake_minimum_required(VERSION 3.20...3.31)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(hotexpr VERSION ${version} LANGUAGES C
  DESCRIPTION "Formulas typed at run time, as native and SIMD machine code")
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)

option(HOTEXPR_JIT "Include the code generators" ON)
option(HOTEXPR_CRANELIFT "Include Cranelift, for points on CPUs other than x86-64 with AVX2" ON)
option(HOTEXPR_DEVICE "Include the engine for CUDA and OpenCL, which it finds at run time" ON)
option(HOTEXPR_INSTALL "Add the install rules" ${is_top_level})
set(HOTEXPR_CARGO_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(HOTEXPR_CARGO_TARGET "$ENV{CARGO_BUILD_TARGET}" CACHE STRING
  "Rust's target triple; empty for the one that matches the C compiler")
set(HOTEXPR_CARGO_TARGET_DIR "$ENV{CARGO_TARGET_DIR}" CACHE PATH
  "Where cargo builds; empty for a folder in the build tree")
set(HOTEXPR_RUST_ARCHIVE "" CACHE FILEPATH "An archive that cargo has built, to use in place of cargo")

include(GNUInstallDirs)
include(cmake/cargo.cmake)
include(cmake/libraries.cmake)
include(cmake/muparser.cmake)
include(cmake/hotexpr-fortran.cmake)
hotexpr_offer_fortran("${PROJECT_SOURCE_DIR}/bindings/fortran/src" "${CMAKE_SOURCE_DIR}")

if(SKBUILD AND is_top_level)
  include(cmake/python.cmake)
elseif(HOTEXPR_INSTALL)
  include(cmake/install.cmake)
endif()
