# The Makefile builds these for the SH-2. They are compiled for the host only to be linted, and never linked.
file(GLOB sources CONFIGURE_DEPENDS *.c ../tests/console/*.c)
add_library(console_programs OBJECT ${sources})
target_link_libraries(console_programs PRIVATE saturn_port)
target_compile_options(console_programs PRIVATE ${strict_warnings})
