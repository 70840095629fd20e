cmake_minimum_required(VERSION 3.16)
project(server C)
configure_file(../../../host-stub/examples/minimal.c minimal.c COPYONLY)

find_package(wick 1.0 REQUIRED)
add_executable(server minimal.c)
target_link_libraries(server wick::wick)
add_custom_command(TARGET server POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:wick::module> $<TARGET_FILE_DIR:server>)

add_executable(linked linked.c)
target_link_libraries(linked wick::loader)
add_executable(linked-static linked.c)
target_link_libraries(linked-static wick::loader-static)

foreach(version 1.99 2.0)
  find_package(wick ${version} QUIET)
  if(wick_FOUND)
    message(FATAL_ERROR "Wick claims to be ${version}")
  endif()
endforeach()
