# The guest runtime: musl and runtime/, as one archive of bitcode for each architecture.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE runtime_inputs CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/runtime/* ${PROJECT_SOURCE_DIR}/include/*)
list(FILTER runtime_inputs EXCLUDE REGEX "/runtime/(replay|cxx|java)/|\\.rs$")
set(build_runtime ${PROJECT_SOURCE_DIR}/scripts/build-runtime)

foreach(architecture x86_64 i386)
  set(archive ${PROJECT_BINARY_DIR}/runtime/${architecture}.a)
  add_custom_command(OUTPUT ${archive}
    COMMAND Python3::Interpreter ${build_runtime} ${architecture} ${LLVM_BIN}
      ${PROJECT_BINARY_DIR}/runtime
    DEPENDS ${build_runtime} ${runtime_inputs}
    COMMENT "Building the guest runtime for ${architecture}" VERBATIM)
  list(APPEND runtime_archives ${archive})

  set(tests ${PROJECT_SOURCE_DIR}/tests/runtime)
  add_test(NAME runtime/headers/${architecture} COMMAND Python3::Interpreter
    ${tests}/compare_headers.py ${PROJECT_BINARY_DIR}/runtime ${architecture})
  add_test(NAME runtime/archive/${architecture} COMMAND Python3::Interpreter
    ${tests}/check_archive.py ${PROJECT_BINARY_DIR}/runtime ${architecture} ${LLVM_BIN}/llvm-nm)
endforeach()

set(build_headers ${PROJECT_SOURCE_DIR}/scripts/build-firmware-headers)
set(firmware_headers ${PROJECT_BINARY_DIR}/runtime/firmware)
add_custom_command(OUTPUT ${firmware_headers}/features.h
  COMMAND Python3::Interpreter ${build_headers} ${firmware_headers}
  DEPENDS ${build_headers}
  COMMENT "Writing the C library's headers for firmware" VERBATIM)
add_custom_target(runtime ALL DEPENDS ${runtime_archives} ${firmware_headers}/features.h)

file(GLOB cxx_inputs CONFIGURE_DEPENDS runtime/cxx/* runtime/*.h runtime/compiler/*.h
  runtime/kernel/*.h)
set(build_cxx ${PROJECT_SOURCE_DIR}/scripts/build-libstdc++)
set(cxx_archive ${PROJECT_BINARY_DIR}/runtime/c++.a)
add_custom_command(OUTPUT ${cxx_archive}
  COMMAND Python3::Interpreter ${build_cxx} ${LLVM_BIN} ${PROJECT_BINARY_DIR}/runtime
  DEPENDS ${build_cxx} ${cxx_inputs}
  COMMENT "Building the guest's C++ library" VERBATIM)
add_custom_target(cxx ALL DEPENDS ${cxx_archive})
configure_file(runtime/cxx/system-headers.txt runtime/system-headers.txt COPYONLY)

# These are compiled by the user's own rustc, when it is first used.
file(GLOB_RECURSE rust_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  runtime/rust/*.rs runtime/rust/Cargo.toml)
foreach(source ${rust_sources})
  configure_file(${source} ${source} COPYONLY)
endforeach()

add_executable(test_runtime_patterns tests/runtime/patterns.c)
target_include_directories(test_runtime_patterns PRIVATE include runtime)
target_link_libraries(test_runtime_patterns tine_base tine-replay cmocka)
add_test(NAME runtime/patterns COMMAND test_runtime_patterns)

add_test(NAME runtime/c++-headers COMMAND ${CLANG} -x c++ -std=c++98 -pedantic -Wall -Wextra -Werror
  -fsyntax-only -I${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests/runtime/c89.c)
add_test(NAME runtime/c89-headers COMMAND ${CLANG} -std=c89 -pedantic -Wall -Wextra -Werror
  -fsyntax-only -I${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests/runtime/c89.c)
