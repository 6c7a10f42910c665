add_library(lp_test_support STATIC support/support.c)
target_include_directories(lp_test_support PUBLIC .)
target_link_libraries(lp_test_support PUBLIC lp_base PkgConfig::cmocka)

# Each tests/FOLDER/NAME.c is one program, FOLDER_NAME.
foreach(folder base image photometry scene)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    target_link_libraries(${folder}_${name} lp_${folder} lp_test_support)
    add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
  endforeach()
endforeach()
