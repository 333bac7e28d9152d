# Java's guest support: the harness API, which users' code also runs with on the JVM, and what Tine
# adds to java.base. Both are built by the JDK whose java.base the programs will use.

set(TINE_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "A JDK 17 that has its jmods")

function(tine_jar name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS runtime/java/${folder}/*.java)
  set(classes ${PROJECT_BINARY_DIR}/java/${folder})
  set(jar ${PROJECT_BINARY_DIR}/runtime/${name}.jar)
  add_custom_command(OUTPUT ${jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${TINE_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8
      -Xlint:all,-overrides,-exports,-missing-explicit-ctor,-removal $<$<BOOL:${TINE_WERROR}>:-Werror> -d ${classes} ${ARGN} ${sources}
    COMMAND ${TINE_JDK}/bin/jar --create --no-compress --file ${jar} -C ${classes} .
    DEPENDS ${sources}
    COMMENT "Building ${name}.jar" COMMAND_EXPAND_LISTS VERBATIM)
  set(java_jars ${java_jars} ${jar} PARENT_SCOPE)
endfunction()

tine_jar(tine api --release 11)
tine_jar(java-base base --patch-module java.base=${PROJECT_SOURCE_DIR}/runtime/java/base)
add_custom_target(java ALL DEPENDS ${java_jars})
