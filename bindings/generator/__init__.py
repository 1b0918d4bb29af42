"""Makes the generated parts of the Fortran and Python bindings."""
