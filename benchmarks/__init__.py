"""Times hotexpr, through its C API, beside compiled C. Run it with `./dev bench`."""
