find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME tree COMMAND Python3::Interpreter -B -m unittest test_tree WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(tree PROPERTIES ENVIRONMENT
                     "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli;LIGHTPROOF=$<TARGET_FILE:lightproof>")
