# The tine program, and what it looks for beside itself: the harness headers, the replay library
# and the programs that go into the sandbox.

file(GLOB_RECURSE harness_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*.h)
foreach(header ${harness_headers})
  configure_file(${header} ${header} COPYONLY)
endforeach()

# These run with the user's program, so they get our warnings but never our sanitizers or counters.
function(tine_unsanitized target)
  target_include_directories(${target} PRIVATE include runtime runtime/replay src)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE
    $<TARGET_PROPERTY:tine_settings,INTERFACE_COMPILE_OPTIONS> -fno-sanitize=all -fno-profile-arcs ${ARGN})
endfunction()

file(GLOB replay_sources CONFIGURE_DEPENDS runtime/replay/*.c runtime/strings/*.c)
set(replay_flags -fPIC -fno-omit-frame-pointer)
add_library(tine-replay STATIC ${replay_sources})
tine_unsanitized(tine-replay ${replay_flags})
add_library(tine-replay-i386 STATIC ${replay_sources})
tine_unsanitized(tine-replay-i386 ${replay_flags} -m32)

# Replay gives this to a program that needs such a library, or libkleeRuntest, and cannot find one.
set(harness_api ${replay_sources})
list(FILTER harness_api INCLUDE REGEX "/replay/(replay|tine|klee|verifier|strings)\\.c$|/strings/[a-z]+\\.c$")
add_library(tine-replay-shared MODULE ${harness_api})
tine_unsanitized(tine-replay-shared ${replay_flags})
target_link_options(tine-replay-shared PRIVATE -Wl,--no-undefined)
set_target_properties(tine-replay-shared PROPERTIES OUTPUT_NAME tine-replay
  LIBRARY_OUTPUT_DIRECTORY runtime)

# Replay preloads one of these, to supply random bytes and the count of processors.
set(machine_sources runtime/replay/machine/machine.c runtime/replay/machine/counts.c)
add_library(tine-machine MODULE ${machine_sources})
tine_unsanitized(tine-machine -U_FORTIFY_SOURCE)
add_library(tine-machine-i386 MODULE ${machine_sources})
tine_unsanitized(tine-machine-i386 -U_FORTIFY_SOURCE -m32)
target_link_options(tine-machine-i386 PRIVATE -m32)
set_target_properties(tine-machine tine-machine-i386 PROPERTIES LIBRARY_OUTPUT_DIRECTORY runtime)

file(GLOB runner_sources CONFIGURE_DEPENDS src/replay/runner/*.c)
add_executable(tine-runner ${runner_sources} src/replay/sandbox/job.c src/base/alloc.c
  src/base/error.c src/base/system/file.c src/base/system/process.c src/base/text.c src/base/vector.c)
tine_unsanitized(tine-runner)
set_target_properties(tine-replay-i386 tine-runner PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY runtime RUNTIME_OUTPUT_DIRECTORY runtime)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c src/study/*.c src/session/*.c
  src/languages/*.c src/replay/*.c src/compat/*.c src/command/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/replay/runner/|/mpi/")
add_executable(tine ${cli_sources})
target_include_directories(tine PRIVATE runtime/replay)
target_compile_definitions(tine PRIVATE TINE_VERSION="${PROJECT_VERSION}" TINE_COMPILER="${CLANG}"
  TINE_JDK="${TINE_JDK}")
target_link_libraries(tine tine_report tine_explore tine_frontends md)
add_dependencies(tine runtime tine-replay tine-replay-i386 tine-runner
  tine-replay-shared tine-machine tine-machine-i386)
set(other_names tine-klee tine-cc tine-c++)
foreach(name ${other_names})
  add_custom_command(TARGET tine POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink tine ${name} VERBATIM)
endforeach()

# Tine loads this only under mpirun.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_library(tine-mpi MODULE src/command/mpi/plugin.c src/base/alloc.c src/base/vector.c src/base/wire.c)
  tine_unsanitized(tine-mpi -fvisibility=hidden)
  target_link_libraries(tine-mpi MPI::MPI_C)
  set_target_properties(tine-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY runtime)
  add_dependencies(tine tine-mpi)
endif()
