# What the two libraries are made of on Windows, where no linker merges Rust's archive into one object.

set(archive "${rust_archives}")
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # These would replace the host's: see src/math/mingw.rs.
  set(renames ceil floor rint round trunc fma fmod pow)
  list(TRANSFORM renames APPEND f OUTPUT_VARIABLE in_float)
  list(APPEND renames ${in_float})
  list(TRANSFORM renames REPLACE "^(.+)$" "--redefine-sym=\\1=hotexpr_\\1")
  set(archive "${PROJECT_BINARY_DIR}/rust/renamed.a")
  add_custom_command(OUTPUT "${archive}"
    COMMAND "${CMAKE_OBJCOPY}" ${renames} --strip-debug -R .llvmbc -R .llvmcmd ${rust_archives} "${archive}"
    DEPENDS ${rust_archives} COMMENT "Renaming Rust's math functions" VERBATIM)
endif()
add_custom_target(hotexpr_rust DEPENDS "${archive}")
set(system_libraries dbghelp kernel32 ntdll userenv ws2_32)

file(CONFIGURE OUTPUT hotexpr.def CONTENT "EXPORTS\n${symbol_lines}\n")
target_sources(hotexpr PRIVATE cmake/dll.c "${PROJECT_BINARY_DIR}/hotexpr.def")
target_link_libraries(hotexpr PRIVATE "${archive}")
set_target_properties(hotexpr PROPERTIES PREFIX "")

# The static library is the archive itself, since GNU ar would nest that, not merge it.
target_sources(hotexpr_static PRIVATE "${empty}")
set_source_files_properties("${empty}" PROPERTIES OBJECT_DEPENDS "${archive}")
add_custom_command(TARGET hotexpr_static POST_BUILD VERBATIM
  COMMAND "${CMAKE_COMMAND}" -E copy "${archive}" "$<TARGET_FILE:hotexpr_static>")

if(MINGW)
  target_link_options(hotexpr PRIVATE -static-libgcc LINKER:--gc-sections,--strip-debug)
  set_target_properties(hotexpr_static PROPERTIES OUTPUT_NAME hotexpr)
else()
  # The static library keeps its longer name, since hotexpr.lib is the import library.
  target_link_options(hotexpr PRIVATE LINKER:/OPT:REF LINKER:/INCREMENTAL:NO)
endif()
