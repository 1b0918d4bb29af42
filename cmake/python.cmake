# The compiled parts of the wheel: the library, and the module that hands it NumPy's arrays.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
Python_add_library(_arrays MODULE USE_SABI 3.11 WITH_SOABI bindings/python/hotexpr/_arrays.c)
target_include_directories(_arrays PRIVATE include)
set_target_properties(hotexpr_static PROPERTIES EXCLUDE_FROM_ALL ON)
install(TARGETS hotexpr _arrays LIBRARY DESTINATION hotexpr RUNTIME DESTINATION hotexpr)
if(HOTEXPR_NOTICES)
  install(DIRECTORY "${HOTEXPR_NOTICES}/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/third-party")
endif()
