# A user's project, which `./dev package` builds against each archive. BINDINGS adds C++, and Fortran
# where there is a compiler. LAUNCHER comes before each program.
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
enable_testing()
find_package(hotexpr 0.1 REQUIRED)

function(add_trial name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${LAUNCHER} $<TARGET_FILE:${name}>)
endfunction()

# `found` is the prefix of the variables that hold what pkg-config printed.
function(add_pkg_config_trial name found)
  add_trial(${name} trial.c ${ARGN} ${${found}_LIBRARIES} ${${found}_LDFLAGS_OTHER})
  target_link_directories(${name} PRIVATE ${${found}_LIBRARY_DIRS})
  target_compile_options(${name} PRIVATE ${${found}_CFLAGS})
endfunction()

if(MINGW)
  # The compiler's own DLLs are out of reach, so a need of ours for them shows.
  set(own_runtime -static)
endif()

add_trial(c-shared trial.c hotexpr::hotexpr)
add_trial(c-static trial.c hotexpr::static)
if(WIN32)
  add_custom_command(TARGET c-shared POST_BUILD VERBATIM COMMAND "${CMAKE_COMMAND}" -E copy
    $<TARGET_FILE:hotexpr::hotexpr> $<TARGET_FILE_DIR:c-shared>)
endif()

if(NOT MSVC)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(pc REQUIRED hotexpr)
  add_pkg_config_trial(pkg-config-shared pc)
  # Apple's systems have no static programs, and a static program has no use for a launcher.
  if(NOT APPLE AND NOT LAUNCHER)
    add_pkg_config_trial(pkg-config-static pc_STATIC -static)
  endif()
endif()

if(BINDINGS)
  enable_language(CXX)
  add_trial(cpp-shared trial.cpp hotexpr::hotexpr ${own_runtime})
  target_compile_features(cpp-shared PRIVATE cxx_std_17)
  # The Fortran compilers on a Windows machine are seldom made for its MSVC.
  if(NOT MSVC)
    include(CheckLanguage)
    check_language(Fortran)
  endif()
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    add_trial(fortran-static trial.f90 hotexpr::fortran_static ${own_runtime})
  endif()
endif()
