# Runs cargo, for a static archive for each Rust target: ${rust_archives}. CMake links the libraries
# from those.

include("${CMAKE_CURRENT_LIST_DIR}/rust-target.cmake")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/rust")
if(HOTEXPR_RUST_ARCHIVE)
  set(rust_archives "${HOTEXPR_RUST_ARCHIVE}")
  return()
endif()

find_program(HOTEXPR_CARGO cargo NO_CMAKE_FIND_ROOT_PATH
  HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
if(NOT HOTEXPR_CARGO)
  message(FATAL_ERROR "Building hotexpr needs Rust's cargo: see https://rustup.rs")
endif()

set(target_dir "${PROJECT_BINARY_DIR}/cargo")
if(HOTEXPR_CARGO_TARGET_DIR)
  get_filename_component(target_dir "${HOTEXPR_CARGO_TARGET_DIR}" ABSOLUTE)
endif()
set(cargo_flags --profile ${HOTEXPR_CARGO_PROFILE} --target-dir "${target_dir}")
if(NOT (HOTEXPR_JIT AND HOTEXPR_CRANELIFT AND HOTEXPR_DEVICE))
  list(APPEND cargo_flags --no-default-features)
  if(HOTEXPR_JIT AND HOTEXPR_CRANELIFT)
    list(APPEND cargo_flags --features cranelift)
  elseif(HOTEXPR_JIT)
    list(APPEND cargo_flags --features jit)
  endif()
  if(HOTEXPR_DEVICE)
    list(APPEND cargo_flags --features device)
  endif()
endif()

# With the sources as dependencies, `sudo make install` has no need to run cargo.
file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*")

# Its arguments after the first are more flags for cargo.
function(hotexpr_add_archive name)
  set(archive "${PROJECT_BINARY_DIR}/rust/${name}${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(flags ${cargo_flags} ${ARGN})
  add_custom_command(OUTPUT "${archive}"
    COMMAND "${CMAKE_COMMAND}" "-DCARGO=${HOTEXPR_CARGO}" "-DFLAGS=${flags}" "-DARCHIVE=${archive}"
      -P cmake/run-cargo.cmake
    DEPENDS ${rust_sources} Cargo.toml Cargo.lock build.rs data/sobol/directions.bin
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Building hotexpr with cargo"
    USES_TERMINAL VERBATIM)
  set(rust_archives ${rust_archives} "${archive}" PARENT_SCOPE)
endfunction()

set(rust_archives "")
foreach(target IN LISTS rust_targets)
  get_filename_component(name "${target}" NAME) # It may be a file that describes a target.
  hotexpr_add_archive(${name} --target "${target}")
endforeach()
if(NOT rust_targets)
  hotexpr_add_archive(host)
endif()
