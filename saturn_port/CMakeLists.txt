file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(saturn_port STATIC ${sources})
target_include_directories(saturn_port INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(saturn_port PRIVATE ${strict_warnings} -Wpedantic)
