# Makes hotexpr::muparser and hotexpr::muparser_static. Only they put <muParser.h> on the include path.

foreach(suffix "" _static)
  set(library hotexpr_muparser${suffix})
  add_library(${library} INTERFACE)
  add_library(hotexpr::muparser${suffix} ALIAS ${library})
  target_link_libraries(${library} INTERFACE hotexpr${suffix})
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/hotexpr/muparser>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hotexpr/muparser>")
  set_target_properties(${library} PROPERTIES
    EXPORT_NAME muparser${suffix} INTERFACE_COMPILE_FEATURES cxx_std_17)
endforeach()
