# Turkish has decimal commas, and an I whose small letter is not i.
add_custom_command(OUTPUT tr_TR/LC_NUMERIC COMMAND localedef -i tr_TR -f ISO-8859-9 ./tr_TR)
add_executable(library_test library_test.c tr_TR/LC_NUMERIC)
target_link_libraries(library_test lightproof_library lp_test_support PkgConfig::stb)
target_compile_definitions(library_test PRIVATE PLUGIN="$<TARGET_FILE:spot_model>")
add_dependencies(library_test spot_model)
add_test(NAME library_test COMMAND library_test)
set_tests_properties(library_test PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
