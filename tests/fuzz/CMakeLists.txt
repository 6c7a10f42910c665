add_library(lp_fuzz_targets OBJECT targets.c sandbox.c)
target_include_directories(lp_fuzz_targets PUBLIC ..)
target_compile_definitions(lp_fuzz_targets PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_link_libraries(lp_fuzz_targets PUBLIC lp_estimate)
# Every call by which the parsers reach the disk must be among these.
foreach(function fopen stat access scandir calloc lp_allocate)
  target_link_options(lp_fuzz_targets PUBLIC LINKER:--wrap=${function})
endforeach()

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay lp_fuzz_targets)
file(GLOB targets RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds CONFIGURE_DEPENDS seeds/*)
foreach(target ${targets})
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${target}/*)
  add_test(NAME fuzz_${target} COMMAND fuzz_replay ${target} ${seeds})
endforeach()

# For `./dev fuzz`, which sets the flags that it needs.
add_library(lp_fuzzer_entry OBJECT fuzzer.c)
target_link_libraries(lp_fuzzer_entry lp_fuzz_targets)
add_executable(fuzzer EXCLUDE_FROM_ALL)
target_link_libraries(fuzzer lp_fuzzer_entry lp_fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
