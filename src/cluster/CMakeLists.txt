# Only the program links this, and only a module that it loads under a launcher links MPI.
set(module_folder ${CMAKE_INSTALL_LIBDIR}/lightproof)
file(RELATIVE_PATH modules_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/lightproof)
add_library(lp_cluster STATIC cluster.c courier.c post.c wire.c)
target_compile_definitions(lp_cluster PRIVATE LP_MODULE_NAME="lightproof-mpi.so"
                           LP_MODULE_FOLDER="${modules_from_program}")
target_compile_options(lp_cluster PRIVATE ${strict_warnings})
target_link_libraries(lp_cluster PUBLIC lp_estimate ${CMAKE_DL_LIBS})

if(MPI_FOUND)
  add_library(lightproof-mpi MODULE mpi.c)
  set_target_properties(lightproof-mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(lightproof-mpi PRIVATE ..)
  target_compile_options(lightproof-mpi PRIVATE ${strict_warnings})
  target_link_libraries(lightproof-mpi PRIVATE MPI::MPI_C)
  add_dependencies(lp_cluster lightproof-mpi)
  install(TARGETS lightproof-mpi DESTINATION ${module_folder})
endif()
