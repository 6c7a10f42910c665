add_library(lp_test_support STATIC support/support.c support/statistics.c)
target_include_directories(lp_test_support PUBLIC .)
target_link_libraries(lp_test_support PUBLIC lp_base PkgConfig::cmocka)

# add_test_programs(FOLDER LIBRARY [LEVEL]): each tests/FOLDER/NAME.c is one program, FOLDER_NAME or FOLDER_NAME_LEVEL.
function(add_test_programs folder library)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    string(JOIN _ target ${folder} ${name} ${ARGN})
    add_executable(${target} ${source})
    target_link_libraries(${target} ${library} lp_test_support)
    add_test(NAME ${target} COMMAND ${target})
    if(ARGN)
      use_cpu_level(${target} ${ARGN})
      set_tests_properties(${target} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endforeach()
endfunction()

foreach(folder base image photometry cal scene)
  add_test_programs(${folder} lp_${folder})
endforeach()

add_library(lp_test_engine STATIC support/oracles.c support/trial.c)
target_link_libraries(lp_test_engine PUBLIC lp_engine lp_test_support)
add_test_programs(render lp_test_engine)

foreach(level ${cpu_levels})
  # Without the level's flags, since it must run on any CPU.
  add_library(lp_test_level_${level} OBJECT support/level.c)
  target_compile_definitions(lp_test_level_${level} PRIVATE LP_LEVEL_NAME="${level}")
  target_link_libraries(lp_test_level_${level} PRIVATE lp_test_engine)

  add_library(lp_test_lanes_${level} STATIC support/sampler.c)
  use_cpu_level(lp_test_lanes_${level} ${level})
  target_link_libraries(lp_test_lanes_${level} PUBLIC lp_test_engine)

  foreach(folder lanes trace material light realtime)
    add_test_programs(${folder} "lp_test_level_${level};lp_test_lanes_${level}" ${level})
  endforeach()
endforeach()

foreach(folder saturn_port backend analysis library cli packaging fuzz tree)
  add_subdirectory(${folder})
endforeach()
