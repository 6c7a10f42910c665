# What `cmake --install` and `cpack` give. All of it works wherever the prefix is moved to.
include(CMakePackageConfigHelpers)
set(summary "Ray tracer that tells you whether a light model is right")
set(data ${CMAKE_INSTALL_DATADIR}/lightproof)
set(docs ${CMAKE_INSTALL_DOCDIR})
set(root ${PROJECT_SOURCE_DIR})

install(TARGETS lightproof)

# The library, and two ways to find it.
install(TARGETS lightproof_library EXPORT lightproof INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${root}/include/ TYPE INCLUDE)
install(EXPORT lightproof NAMESPACE lightproof:: FILE lightproofConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lightproof)
write_basic_package_version_file(lightproofConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lightproofConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lightproof)
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lightproof.pc.in lightproof.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lightproof.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The program writes these from its own tables.
add_custom_command(OUTPUT scene.schema.json COMMAND lightproof schema > scene.schema.json DEPENDS lightproof)
add_custom_command(OUTPUT lightproof.1.gz COMMAND lightproof --manual > lightproof.1 COMMAND gzip -9nf lightproof.1
                   DEPENDS lightproof)
add_custom_target(installed_files ALL DEPENDS scene.schema.json lightproof.1.gz lightproof_library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/scene.schema.json DESTINATION ${data})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/lightproof.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES completion/lightproof.bash RENAME lightproof
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion/lightproof.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND EXISTS /etc/debian_version)
  install(FILES completion/_lightproof DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
else()
  install(FILES completion/_lightproof DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
endif()

# Systems may leave out the docs' folder, so examples are kept apart. Links join the two as they are in the sources.
function(install_link folder name target_folder)
  get_filename_component(from ${folder} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  get_filename_component(to ${target_folder}/${name} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH path ${from} ${to})
  file(CREATE_LINK ${path} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

install(FILES ${root}/README.md ${root}/CHANGELOG.md ${root}/LICENSE DESTINATION ${docs})
install(FILES ${root}/LICENSE RENAME copyright DESTINATION ${docs})
install(DIRECTORY ${root}/docs DESTINATION ${docs})
install_link(${data} docs ${docs})
install_link(${docs}/include lightproof ${CMAKE_INSTALL_INCLUDEDIR})
foreach(folder scenes examples saturn_port)
  install(DIRECTORY ${root}/${folder} DESTINATION ${data} PATTERN __pycache__ EXCLUDE)
  install_link(${docs} ${folder} ${data})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Lightproof authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION "Lightproof renders scenes in photometric units, measures light with error
bars, and shows how far an approximation is from the truth, where, and why.
This package has the program, the library with its headers, and examples.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers) # has the linker's cache brought up to date
include(CPack)
