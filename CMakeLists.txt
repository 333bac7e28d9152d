cmake_minimum_required(VERSION 3.25)
# C++ is enabled only to link LLVM and CaDiCaL.
project(tine VERSION 0.1.0 LANGUAGES C CXX)

option(TINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TINE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on: a wrong verdict is worse than a crash.
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")

include(cmake/dependencies.cmake)

add_library(tine_settings INTERFACE)
target_include_directories(tine_settings INTERFACE src runtime)
target_compile_definitions(tine_settings INTERFACE _GNU_SOURCE)
target_compile_options(tine_settings INTERFACE
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef -Wvla
  -Wwrite-strings -Wno-psabi -ffp-contract=off $<$<BOOL:${TINE_WERROR}>:-Werror>)
# A vector access to two words that were just written or are about to be read apart must wait for them.
target_compile_options(tine_settings INTERFACE -fno-tree-slp-vectorize)
if(TINE_SANITIZE)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_definitions(tine_settings INTERFACE TINE_SANITIZED)
  target_compile_options(tine_settings INTERFACE ${sanitize})
  target_link_options(tine_settings INTERFACE ${sanitize})
endif()

# One library for each folder of src/, with what it may use.
function(tine_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c)
  add_library(tine_${name} STATIC ${sources})
  target_link_libraries(tine_${name} PUBLIC tine_settings ${ARGN})
endfunction()

tine_layer(base)
tine_layer(term tine_base m)
tine_layer(solver tine_term cadical z3)
tine_layer(ir tine_term)
tine_layer(exec tine_ir tine_solver)
tine_layer(store tine_base sqlite jansson zstd)
tine_layer(features tine_exec)
tine_layer(explore tine_features tine_store)
tine_layer(frontends tine_exec llvm jansson zydis dw minizip m)
tine_layer(report tine_frontends tine_store m)

include(cmake/page.cmake)
include(cmake/runtime.cmake)
include(cmake/java.cmake)
include(cmake/program.cmake)
include(cmake/install.cmake)

enable_testing()
# tests/unit/LAYER/NAME.c is a cmocka program. Files named support_*.c are shared by the others.
foreach(layer base term solver ir exec store explore report)
  file(GLOB sources CONFIGURE_DEPENDS tests/unit/${layer}/*.c)
  set(support ${sources})
  list(FILTER support INCLUDE REGEX "/support_[^/]*$")
  list(FILTER sources EXCLUDE REGEX "/support_[^/]*$")
  add_library(support_${layer} INTERFACE)
  target_link_libraries(support_${layer} INTERFACE tine_${layer} cmocka)
  target_sources(support_${layer} INTERFACE ${support})
  target_include_directories(support_${layer} INTERFACE tests/unit)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(test_${layer}_${name} ${source})
    target_link_libraries(test_${layer}_${name} support_${layer})
    add_test(NAME unit/${layer}/${name} COMMAND test_${layer}_${name})
  endforeach()
endforeach()
target_link_libraries(support_term INTERFACE tine_solver)
target_link_libraries(support_solver INTERFACE support_term)
include(cmake/tests.cmake)
include(cmake/fuzz.cmake)
include(cmake/seams.cmake)
