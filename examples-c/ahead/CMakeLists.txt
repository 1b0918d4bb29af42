# Turns a formula file into an object at build time. The game needs neither hotexpr nor generated code.
cmake_minimum_required(VERSION 3.20)
project(ahead LANGUAGES C)
find_package(hotexpr 0.1 REQUIRED)

add_executable(print_c print_c.c)
target_link_libraries(print_c PRIVATE hotexpr::hotexpr)

add_custom_command(OUTPUT height.c
  COMMAND print_c "${CMAKE_CURRENT_SOURCE_DIR}/height.hx" "x, y" height height.c
  DEPENDS print_c height.hx VERBATIM)

add_executable(game game.c height.c)
target_link_libraries(game PRIVATE $<$<NOT:$<C_COMPILER_ID:MSVC>>:m>)
