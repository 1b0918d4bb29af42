# hotexpr::fortran and hotexpr::fortran_static. A module file suits only the compiler that wrote it,
# so the project that uses the binding compiles it.

function(hotexpr_add_fortran source_dir)
  if(TARGET hotexpr::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${source_dir}/*.f90")
  set(names fortran fortran_static)
  set(libraries hotexpr::hotexpr hotexpr::static)
  foreach(name library IN ZIP_LISTS names libraries)
    set(modules "${CMAKE_CURRENT_BINARY_DIR}/hotexpr_${name}_modules")
    add_library(hotexpr_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    add_library(hotexpr::${name} ALIAS hotexpr_${name})
    set_target_properties(hotexpr_${name} PROPERTIES
      Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
    target_include_directories(hotexpr_${name} INTERFACE "${modules}")
    target_link_libraries(hotexpr_${name} PUBLIC ${library})
  endforeach()
endfunction()

# Adds the targets now, or at the end of `directory` if that enables Fortran later.
function(hotexpr_offer_fortran source_dir directory)
  hotexpr_add_fortran("${source_dir}")
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${directory}]] CALL hotexpr_add_fortran [[${source_dir}]])")
endfunction()
