# Installation and Debian packages. Tine finds its parts beside its executable, so they all go in one
# folder, which can be moved with its prefix.

include(GNUInstallDirs)
set(home lib/tine)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tine)

install(TARGETS tine tine-replay DESTINATION ${home})
install(TARGETS tine-replay-i386 tine-replay-shared tine-runner tine-machine tine-machine-i386
  DESTINATION ${home}/runtime)
install(FILES ${runtime_archives} ${cxx_archive} ${java_jars} runtime/cxx/system-headers.txt
  DESTINATION ${home}/runtime)
install(DIRECTORY runtime/rust DESTINATION ${home}/runtime PATTERN *.c EXCLUDE)
install(DIRECTORY ${firmware_headers} DESTINATION ${home}/runtime)
install(DIRECTORY include DESTINATION ${home})
if(TARGET tine-mpi)
  install(TARGETS tine-mpi DESTINATION ${home}/runtime COMPONENT mpi)
endif()

set(staged ${PROJECT_BINARY_DIR}/staged)
file(MAKE_DIRECTORY ${staged}/bin)
foreach(name tine ${other_names})
  file(CREATE_LINK ../${home}/tine ${staged}/bin/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${staged}/bin DESTINATION .)

add_custom_command(OUTPUT ${staged}/tine.1 ${staged}/tine.bash
  COMMAND tine --manual > ${staged}/tine.1
  COMMAND tine --completion > ${staged}/tine.bash
  DEPENDS tine VERBATIM)
add_custom_target(manual ALL DEPENDS ${staged}/tine.1)
install(FILES ${staged}/tine.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${staged}/tine.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
  RENAME tine)

configure_file(cmake/tine-replay.pc.in ${staged}/tine-replay.pc @ONLY)
install(FILES ${staged}/tine-replay.pc DESTINATION lib/pkgconfig)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES .cache/sources/musl/COPYRIGHT DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright.musl)
install(FILES .cache/sources/libstdc++/COPYING3 DESTINATION ${CMAKE_INSTALL_DOCDIR}
  RENAME copyright.libstdc++)
install(FILES .cache/sources/libstdc++/COPYING.RUNTIME DESTINATION ${CMAKE_INSTALL_DOCDIR}
  RENAME copyright.libstdc++-exception)
foreach(linked libcadical-dev libminizip-dev llvm-${LLVM_MAJOR}-dev)
  install(FILES /usr/share/doc/${linked}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}
    RENAME copyright.${linked} OPTIONAL)
endforeach()
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

# The plug-in for MPI is a package of its own, so that the other needs no MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tine project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "symbolic execution engine")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_TINE_PACKAGE_NAME tine)
set(CPACK_DEBIAN_TINE_DESCRIPTION "Runs a program on symbolic input, and writes a test for each bug.")
set(CPACK_DEBIAN_TINE_PACKAGE_DEPENDS
  "clang-${LLVM_MAJOR}, llvm-${LLVM_MAJOR}, libclang-rt-${LLVM_MAJOR}-dev, libc6-dev, libstdc++-12-dev, bubblewrap")
set(CPACK_DEBIAN_TINE_PACKAGE_SUGGESTS
  "gcc-multilib, gdb, valgrind, cvc5, boolector, openjdk-17-jdk-headless, tine-mpi")
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets Tine run under Open MPI.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "tine (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)
