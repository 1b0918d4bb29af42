# A project in one language that uses an installed hotexpr. Each source is a program of its own.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES ${LANGUAGE})
find_package(hotexpr 0.1 REQUIRED)

set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON) # so that a warning in our headers counts
set(shared hotexpr::hotexpr)
set(static hotexpr::static)
if(LANGUAGE STREQUAL Fortran)
  set(shared hotexpr::fortran)
  set(static hotexpr::fortran_static)
endif()

foreach(name source IN ZIP_LISTS NAMES SOURCES)
  if(name STREQUAL fortran-traps)
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -ffpe-trap=invalid,zero,overflow)
  endif()
  foreach(linkage shared static)
    add_executable(${name}-${linkage} "${source}")
    target_link_libraries(${name}-${linkage} PRIVATE ${${linkage}} m)
  endforeach()
endforeach()
