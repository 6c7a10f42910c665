add_executable(check_forms check_forms.c)
target_link_libraries(check_forms lp_scene)

# The system's Python, which sees the system's jsonschema.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli LIGHTPROOF=$<TARGET_FILE:lightproof>
    CHECK_FORMS=$<TARGET_FILE:check_forms> CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} CC=${CMAKE_C_COMPILER}
    CFLAGS=$<$<BOOL:${LIGHTPROOF_SANITIZE}>:-fsanitize=address,undefined>)
foreach(name schema shell install)
  add_test(NAME packaging_${name} COMMAND ${SYSTEM_PYTHON} -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(packaging_${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
