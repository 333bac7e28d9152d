# End-to-end tests: one for each program under tests/programs, and one for each file in tests/cli.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(tine_itself "TINE=$<TARGET_FILE:tine>")
set(tested ${tine_itself})
function(tine_python_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=" ENVIRONMENT
    "${tested};CLANG=${CLANG};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests:${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests
  tests/programs/*.c tests/programs/*.cc tests/programs/*.rs tests/programs/*.java
  tests/programs/*.ll)
list(FILTER programs EXCLUDE REGEX "\\.part\\.[a-z]+$")
foreach(program ${programs})
  tine_python_test(${program} ${PROJECT_SOURCE_DIR}/tests/check_program.py
    ${PROJECT_SOURCE_DIR}/tests/${program})
endforeach()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS tests/cli/test_*.py)
list(FILTER scripts EXCLUDE REGEX "/test_same_paths\\.py$")
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REGEX REPLACE "^test_(.*)" "cli/\\1" name ${name})
  tine_python_test(${name} ${script})
endforeach()

# A case that needs a solver's program is a test of its own, so that CTest shows it as skipped.
set(same_paths ${PROJECT_SOURCE_DIR}/tests/cli/exploring/test_same_paths.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${same_paths})
file(STRINGS ${same_paths} cases REGEX "^    def test_")
list(TRANSFORM cases REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
foreach(case ${cases})
  tine_python_test(cli/same_paths/${case} ${same_paths} SamePaths.test_${case})
endforeach()
foreach(solver cvc5 boolector stp bitwuzla)
  add_test(NAME unit/solver/processes/${solver} COMMAND test_solver_processes ${solver}_agrees)
  set_tests_properties(unit/solver/processes/${solver} PROPERTIES
    SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endforeach()

# A few seeds of each mode; the script checks as many as it is asked to.
set(csmith ${PROJECT_SOURCE_DIR}/scripts/check-csmith)
tine_python_test(csmith/concrete ${csmith} --count 4)
tine_python_test(csmith/32-bit ${csmith} --count 2 --seed 20 --m32)
tine_python_test(csmith/machine-code ${csmith} --count 3 --seed 40 --machine-code)
tine_python_test(csmith/symbolic ${csmith} --count 3 --symbolic)

tine_python_test(random-java ${PROJECT_SOURCE_DIR}/scripts/check-java --seeds 4)

# One program for each kind of planted fault, and some clean ones.
tine_python_test(planted-faults ${PROJECT_SOURCE_DIR}/scripts/check-faults --count 42)

# Compiled code against the interpreter.
set(tested "TINE=${PROJECT_SOURCE_DIR}/tests/both_ways.py;REAL_${tine_itself}")
foreach(folder compiled language)
  file(GLOB programs CONFIGURE_DEPENDS tests/programs/${folder}/*.c)
  list(FILTER programs EXCLUDE REGEX "\\.part\\.c$")
  tine_python_test(both-ways/${folder} ${PROJECT_SOURCE_DIR}/tests/check_program.py ${programs})
endforeach()
tine_python_test(both-ways/csmith ${csmith} --count 3 --seed 30)
tine_python_test(both-ways/planted-faults ${PROJECT_SOURCE_DIR}/scripts/check-faults --count 14)
set(tested ${tine_itself})

add_executable(write_forms tests/machine/forms.c)
target_link_libraries(write_forms tine_frontends)
tine_python_test(machine/programs ${PROJECT_SOURCE_DIR}/tests/machine/test_programs.py)
tine_python_test(machine/forms ${PROJECT_SOURCE_DIR}/tests/machine/test_forms.py)
