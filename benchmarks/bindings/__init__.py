"""Times the C++, Fortran and Python bindings beside the C calls, and Python beside numexpr."""
