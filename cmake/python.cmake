# The compiled parts of the wheel: the library, and the module that hands it NumPy's arrays.

# Free-threaded Python has no stable ABI, and scikit-build-core then names no such component.
if(SKBUILD_SABI_COMPONENT)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter ${SKBUILD_SABI_COMPONENT})
  set(abi USE_SABI 3.11)
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  set(abi "")
endif()
Python_add_library(_arrays MODULE ${abi} WITH_SOABI bindings/python/hotexpr/_arrays.c)
# On Windows, Python's headers cannot tell by themselves.
if(WIN32 AND SKBUILD_SOABI MATCHES "^cp[0-9]+t")
  target_compile_definitions(_arrays PRIVATE Py_GIL_DISABLED=1)
endif()
target_include_directories(_arrays PRIVATE include)
set_target_properties(hotexpr_static PROPERTIES EXCLUDE_FROM_ALL ON)
install(TARGETS hotexpr _arrays LIBRARY DESTINATION hotexpr RUNTIME DESTINATION hotexpr)
if(HOTEXPR_NOTICES)
  install(DIRECTORY "${HOTEXPR_NOTICES}/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/third-party")
endif()
