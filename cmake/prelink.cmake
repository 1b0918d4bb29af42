# Links ${rust_archives} into one ${object}, in which all but ${symbols} is local. Rust's own cbrt or
# fmod must not replace the host's, and its runtime must not clash with that of another Rust archive.

set(object "${PROJECT_BINARY_DIR}/rust/hotexpr.o")
set(symbol_file "${PROJECT_BINARY_DIR}/symbols.txt")
file(CONFIGURE OUTPUT "${symbol_file}" CONTENT "${symbol_lines}\n")
list(TRANSFORM symbols PREPEND "-u;" OUTPUT_VARIABLE roots)

if(APPLE)
  set(inputs ${rust_archives})
  set(prelink "")
  set(slices "")
  # ld64 later looks for an unwind table's personality routine by name, so that one stays global.
  set(kept -exported_symbols_list "${symbol_file}" -exported_symbol _rust_eh_personality)
  # The linker learns neither the CPU nor the system from an archive.
  foreach(target archive IN ZIP_LISTS rust_targets rust_archives)
    string(REGEX REPLACE "-.*" "" cpu "${target}")
    string(REPLACE aarch64 arm64 cpu "${cpu}")
    set(platform macos)
    set(oldest 11.0)
    if(target MATCHES "-apple-ios")
      set(platform ios)
      set(oldest 14.0)
    endif()
    if(target MATCHES "-ios-sim$|^x86_64-apple-ios$")
      set(platform ios-simulator)
    endif()
    if(CMAKE_OSX_DEPLOYMENT_TARGET)
      set(oldest "${CMAKE_OSX_DEPLOYMENT_TARGET}")
    endif()
    set(slice "${PROJECT_BINARY_DIR}/rust/${cpu}.o")
    list(APPEND slices "${slice}")
    list(APPEND prelink
      COMMAND "${CMAKE_LINKER}" -r -S -arch ${cpu} -platform_version ${platform} ${oldest} ${oldest}
        ${kept} ${roots} "${archive}" -o "${slice}")
  endforeach()
  list(LENGTH slices slice_count)
  if(slice_count EQUAL 1)
    set(object "${slices}")
  else()
    find_program(HOTEXPR_LIPO lipo NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    list(APPEND prelink COMMAND "${HOTEXPR_LIPO}" -create ${slices} -output "${object}")
  endif()
else()
  # A program keeps a mark of Intel's CET only if all its objects have it. Every return of ours
  # matches its call, as a shadow stack requires. The other mark, IBT, is not true of Rust's code.
  set(marks "")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(marks -z shstk)
  endif()
  # lld 14 learns the CPU only from an object.
  add_library(hotexpr_empty OBJECT "${empty}")
  target_compile_options(hotexpr_empty PRIVATE $<$<C_COMPILER_ID:GNU,Clang,IntelLLVM>:-fno-lto>)
  set_target_properties(hotexpr_empty PROPERTIES POSITION_INDEPENDENT_CODE ON)
  set(inputs $<TARGET_OBJECTS:hotexpr_empty> ${rust_archives})
  # Here lld would take the unwind tables for unused too, and no panic could be caught.
  execute_process(COMMAND "${CMAKE_LINKER}" --version OUTPUT_VARIABLE linker_version)
  set(pruning --gc-sections)
  if(linker_version MATCHES "LLD")
    set(pruning "")
  endif()
  # Without its groups of sections, the object cannot lose one to a namesake in another archive.
  # GNU ld makes the weak references of what it has pruned strong, which would make those of another
  # Rust archive fail. So unused names go, except Rust's, which debuggers and profilers show.
  set(prelink
    COMMAND "${CMAKE_LINKER}" -r ${pruning} ${marks} ${roots} ${inputs} -o "${object}"
    COMMAND "${CMAKE_OBJCOPY}" "--keep-global-symbols=${symbol_file}" --strip-unneeded
      --wildcard -K "_ZN*" -K "_R*" -K "hx_*" -K "hotexpr_*"
      -R .group -R .llvmbc -R .llvmcmd "${object}")
endif()

add_custom_command(OUTPUT "${object}" ${prelink}
  DEPENDS ${inputs} "${symbol_file}" COMMENT "Hiding Rust's symbols" VERBATIM)
add_custom_target(hotexpr_rust DEPENDS "${object}")
if(NOT APPLE)
  add_dependencies(hotexpr_rust hotexpr_empty)
endif()
