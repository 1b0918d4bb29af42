# Makes hotexpr::hotexpr and hotexpr::static from ${rust_archive}. They show only the header's names.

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

if(WIN32)
  set(system_libraries bcrypt dbghelp ntdll userenv ws2_32)
  file(CONFIGURE OUTPUT hotexpr.def CONTENT "EXPORTS\n${symbol_lines}\n")
  file(CONFIGURE OUTPUT empty.c CONTENT "typedef int hx_empty;\n")
  add_custom_target(hotexpr_rust DEPENDS "${rust_archive}")
  target_sources(hotexpr PRIVATE "${PROJECT_BINARY_DIR}/empty.c" "${PROJECT_BINARY_DIR}/hotexpr.def")
  target_link_libraries(hotexpr PRIVATE "${rust_archive}")
  # The librarian merges the archive in. The name hotexpr.lib is the import library's.
  target_sources(hotexpr_static PRIVATE "${PROJECT_BINARY_DIR}/empty.c")
  set_target_properties(hotexpr_static PROPERTIES STATIC_LIBRARY_OPTIONS "${rust_archive}")
else()
  # One object, with all else local: Rust's own cbrt or fmod must not replace the host's, and its
  # runtime must not clash with that of another Rust archive.
  set(object "${PROJECT_BINARY_DIR}/rust/hotexpr.o")
  set(symbol_file "${PROJECT_BINARY_DIR}/symbols.txt")
  file(CONFIGURE OUTPUT "${symbol_file}" CONTENT "${symbol_lines}\n")
  list(TRANSFORM symbols PREPEND "-u;" OUTPUT_VARIABLE roots)
  if(APPLE)
    set(system_libraries "")
    set(prelink COMMAND "${CMAKE_LINKER}" -r -exported_symbols_list "${symbol_file}" ${roots}
      "${rust_archive}" -o "${object}")
  else()
    set(system_libraries pthread ${CMAKE_DL_LIBS} m)
    set(prelink
      COMMAND "${CMAKE_LINKER}" -r --force-group-allocation --gc-sections ${roots}
        "${rust_archive}" -o "${object}"
      COMMAND "${CMAKE_OBJCOPY}" "--keep-global-symbols=${symbol_file}" --strip-debug
        -R .llvmbc -R .llvmcmd "${object}")
    # build.rs says why it stays in memory.
    target_link_options(hotexpr PRIVATE LINKER:--gc-sections,--no-undefined,-z,nodelete)
  endif()
  add_custom_command(OUTPUT "${object}" ${prelink}
    DEPENDS "${rust_archive}" "${symbol_file}" COMMENT "Hiding Rust's symbols" VERBATIM)
  add_custom_target(hotexpr_rust DEPENDS "${object}")
  target_sources(hotexpr PRIVATE "${object}")
  target_sources(hotexpr_static PRIVATE "${object}")
  set_target_properties(hotexpr_static PROPERTIES OUTPUT_NAME hotexpr)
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
