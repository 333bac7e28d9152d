# Finds the libraries and programs that Tine is built with, as interface targets.

function(tine_dependency target header library)
  find_path(${target}_INCLUDE ${header} REQUIRED)
  find_library(${target}_LIBRARY ${library} REQUIRED)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE})
  target_link_libraries(${target} INTERFACE ${${target}_LIBRARY} ${ARGN})
endfunction()

find_package(Threads REQUIRED)
tine_dependency(cadical ccadical.h cadical stdc++ m)
tine_dependency(z3 z3.h z3 Threads::Threads)
tine_dependency(sqlite sqlite3.h sqlite3)
tine_dependency(jansson jansson.h jansson)
tine_dependency(md sha2.h libmd.a) # static, since loading it would cost every run
tine_dependency(minizip minizip/unzip.h libminizip.a z) # the same
tine_dependency(zydis Zydis/Zydis.h Zydis)
tine_dependency(elf gelf.h elf)
tine_dependency(dw elfutils/libdw.h dw elf)
tine_dependency(cmocka cmocka.h cmocka)

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
function(llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output UNIX_COMMAND "${output}")
  set(${variable} ${output} PARENT_SCOPE)
endfunction()
llvm_config(LLVM_VERSION --version)
string(REGEX MATCH "^[0-9]+" LLVM_MAJOR ${LLVM_VERSION})
llvm_config(LLVM_BIN --bindir)
llvm_config(LLVM_INCLUDE --includedir)
# Linked statically: loading the shared library takes longer than exploring a small program.
llvm_config(LLVM_LIBRARIES --link-static --libfiles
  core irreader bitreader bitwriter linker target analysis demangle)
find_program(CLANG clang PATHS ${LLVM_BIN} NO_DEFAULT_PATH REQUIRED)
add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE})
target_link_libraries(llvm INTERFACE ${LLVM_LIBRARIES} stdc++ m z zstd Threads::Threads)
