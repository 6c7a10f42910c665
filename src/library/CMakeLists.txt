# The shared library, from the same objects as the program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(lightproof_library SHARED ${sources})
add_library(lightproof::lightproof ALIAS lightproof_library)
target_include_directories(lightproof_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_options(lightproof_library PRIVATE ${strict_warnings})
target_link_libraries(lightproof_library PRIVATE lp_analysis)
# OpenMP's threads outlive a call, so the library must not be unloaded from under them.
target_link_options(lightproof_library PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:-z,nodelete LINKER:--as-needed)
set_target_properties(lightproof_library PROPERTIES
  OUTPUT_NAME lightproof
  EXPORT_NAME lightproof
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
