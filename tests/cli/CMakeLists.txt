# Each test_NAME.py drives the built program, as a user would.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli_${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT LIGHTPROOF=$<TARGET_FILE:lightproof>)
endforeach()

set_property(TEST cli_test_export APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER}
             SATURN_PORT=$<TARGET_FILE:saturn_port> CFLAGS=$<$<BOOL:${LIGHTPROOF_SANITIZE}>:-fsanitize=address,undefined>)

# Its hundreds of millions of rays would take minutes, through code that other tests sanitize.
set_tests_properties(cli_test_validation PROPERTIES DISABLED ${LIGHTPROOF_SANITIZE})

# The tests of ranks use options that only Open MPI's launcher has.
if(MPI_FOUND)
  execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE launcher_version ERROR_QUIET)
  if(launcher_version MATCHES "OpenRTE|Open MPI")
    set_property(TEST cli_test_ranks APPEND PROPERTY ENVIRONMENT MPIRUN=${MPIEXEC_EXECUTABLE} CC=${CMAKE_C_COMPILER})
  endif()
endif()
