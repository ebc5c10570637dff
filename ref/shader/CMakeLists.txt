add_subdirectory(compile)
add_subdirectory(program)
add_subdirectory(evaluate)
