# A project that builds hotexpr as a part of itself, and enables Fortran only afterwards.
cmake_minimum_required(VERSION 3.20)
project(embedder LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)

include(FetchContent)
FetchContent_Declare(hotexpr SOURCE_DIR "${ROOT}")
FetchContent_MakeAvailable(hotexpr)

add_executable(functions ../cpp/functions.cpp)
target_link_libraries(functions PRIVATE hotexpr::static)
add_executable(columns ../cpp/columns.cpp)
target_link_libraries(columns PRIVATE hotexpr::hotexpr pthread)
add_executable(muparser ../../dialects/muparser.cpp)
target_link_libraries(muparser PRIVATE hotexpr::muparser)

enable_language(Fortran)
add_executable(arrays ../fortran/arrays.f90)
target_link_libraries(arrays PRIVATE hotexpr::fortran)
