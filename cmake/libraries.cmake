# Makes hotexpr::hotexpr and hotexpr::static from ${rust_archives}. They show only the header's names.

set(header "${PROJECT_SOURCE_DIR}/include/hotexpr.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
file(READ "${header}" declarations)
string(REGEX MATCHALL "hx_[a-z0-9_]+\\(" symbols "${declarations}")
list(TRANSFORM symbols REPLACE "\\(" "")
if(APPLE)
  list(TRANSFORM symbols PREPEND _)
endif()
list(JOIN symbols "\n" symbol_lines)

add_library(hotexpr SHARED)
add_library(hotexpr_static STATIC)
add_library(hotexpr::hotexpr ALIAS hotexpr)
add_library(hotexpr::static ALIAS hotexpr_static)

set(empty "${PROJECT_BINARY_DIR}/empty.c")
file(CONFIGURE OUTPUT "${empty}" CONTENT "typedef int hx_empty;\n")

if(WIN32)
  include("${CMAKE_CURRENT_LIST_DIR}/windows.cmake")
else()
  include("${CMAKE_CURRENT_LIST_DIR}/prelink.cmake")
  # Xcode builds no target that has only objects.
  target_sources(hotexpr PRIVATE "${object}" "$<$<BOOL:${XCODE}>:${empty}>")
  target_sources(hotexpr_static PRIVATE "${object}" "$<$<BOOL:${XCODE}>:${empty}>")
  set_target_properties(hotexpr_static PROPERTIES OUTPUT_NAME hotexpr)
endif()

if(APPLE)
  set(system_libraries "")
  target_link_options(hotexpr PRIVATE LINKER:-dead_strip "LINKER:-exported_symbols_list,${symbol_file}")
elseif(NOT WIN32)
  set(system_libraries ${CMAKE_DL_LIBS} m)
  if(ANDROID)
    # Newer phones have pages of 16 KiB. Threads are a part of the C library.
    target_link_options(hotexpr PRIVATE LINKER:-z,max-page-size=16384)
  else()
    list(PREPEND system_libraries pthread)
  endif()
  # build.rs says why it stays in memory.
  target_link_options(hotexpr PRIVATE LINKER:--gc-sections,--no-undefined,-z,nodelete)
endif()

foreach(library hotexpr hotexpr_static)
  add_dependencies(${library} hotexpr_rust)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
target_compile_definitions(hotexpr_static INTERFACE HX_STATIC)
set_target_properties(hotexpr_static PROPERTIES EXPORT_NAME static)

# A wheel holds no symbolic links. Before 1.0, each minor version may change the ABI.
if(NOT SKBUILD)
  set_target_properties(hotexpr PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_NAME_DIR @rpath)
endif()
