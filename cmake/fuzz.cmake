# Each target in tests/fuzz, without libFuzzer, as a test of the inputs that are kept for it.
# scripts/fuzz links with these libraries too.

add_library(tine_commands STATIC $<TARGET_OBJECTS:tine>)
set_target_properties(tine_commands PROPERTIES LINKER_LANGUAGE C)
add_dependencies(tine_commands tine)

add_library(tine_fuzz STATIC
  tests/fuzz/support/engine.c tests/fuzz/support/main.c tests/fuzz/support/scratch.c)
target_include_directories(tine_fuzz PUBLIC include)
target_compile_definitions(tine_fuzz PRIVATE
  FUZZ_SUBJECT="${PROJECT_SOURCE_DIR}/tests/fuzz/support/subject.c")
target_link_libraries(tine_fuzz PUBLIC tine_commands tine_report tine_explore tine_frontends tine-replay md)
target_link_options(tine_fuzz INTERFACE -Wl,--strip-debug)
file(GENERATE OUTPUT fuzz-libraries.txt CONTENT "$<JOIN:${LLVM_LIBRARIES},\n>\n")

file(GLOB targets CONFIGURE_DEPENDS tests/fuzz/*.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  file(GLOB inputs CONFIGURE_DEPENDS tests/fuzz/inputs/${name}/*)
  add_executable(test_fuzz_${name} ${source})
  target_link_libraries(test_fuzz_${name} tine_fuzz)
  add_test(NAME fuzz/${name} COMMAND test_fuzz_${name} ${inputs})
  set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 600)
endforeach()

# LLVM's reader crashes on some of these, which the sanitizers would report.
if(NOT TINE_SANITIZE)
  tine_python_test(fuzz/damage ${PROJECT_SOURCE_DIR}/scripts/check-damage --count 200)
endif()
