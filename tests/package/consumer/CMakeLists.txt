# An outside project, in the one language that LANGUAGE names, against an installed pixelpair.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES ${LANGUAGE})

find_package(pixelpair 0.1 REQUIRED COMPONENTS ${COMPONENTS})

add_executable(consumer main.c)
set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})
target_link_libraries(consumer PRIVATE ${LIBRARY})
