# The web page of `tine report`: its HTML, CSS and JavaScript, joined and compiled in as one string.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB page_parts CONFIGURE_DEPENDS
  src/report/page/page.html src/report/page/styles/*.css src/report/page/scripts/*.js)
set(embed_page ${PROJECT_SOURCE_DIR}/scripts/embed-page)
add_custom_command(OUTPUT page_template.c
  COMMAND Python3::Interpreter ${embed_page} page_template.c ${page_parts}
  DEPENDS ${embed_page} ${page_parts} VERBATIM)
target_sources(tine_report PRIVATE ${PROJECT_BINARY_DIR}/page_template.c)
