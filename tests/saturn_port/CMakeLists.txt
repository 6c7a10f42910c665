file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(saturn_port_${name} ${source})
  target_link_libraries(saturn_port_${name} saturn_port lp_test_support)
  add_test(NAME saturn_port_${name} COMMAND saturn_port_${name})
endforeach()

add_test(NAME saturn_port_freestanding
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/freestanding.sh ${CMAKE_C_COMPILER} ${CMAKE_NM}
                 ${PROJECT_SOURCE_DIR}/saturn_port)
