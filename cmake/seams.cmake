# tine-seams is Tine with the front end and the feature of tests/seams. Each takes one more row in a
# copy of its table's header, and only the tables' own C files are compiled again.

function(tine_add_row header before after)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
  file(READ src/${header} text)
  string(REPLACE "${before}" "${after}" text "${text}")
  file(CONFIGURE OUTPUT seams/${header} CONTENT "${text}" @ONLY)
endfunction()

tine_add_row(frontends/table.h "#define FRONTENDS(X)" "#define FRONTENDS(X) X(coins)")
# It goes last, so that the other features keep the numbers that they were compiled with.
tine_add_row(features/table.h "\n\nenum feature_row {" " X(travels)\n\nenum feature_row {")

add_executable(tine-seams
  tests/seams/coins.c tests/seams/travels.c src/languages/table.c src/features/table.c)
target_include_directories(tine-seams BEFORE PRIVATE ${PROJECT_BINARY_DIR}/seams)
target_link_libraries(tine-seams tine_commands $<TARGET_PROPERTY:tine,LINK_LIBRARIES>)
target_link_options(tine-seams PRIVATE -Wl,--strip-debug)
tine_python_test(seams ${PROJECT_SOURCE_DIR}/tests/seams/test_seams.py)
set_property(TEST seams APPEND PROPERTY ENVIRONMENT_MODIFICATION
  PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/tests/cli)
