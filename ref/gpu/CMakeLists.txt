add_subdirectory(absent)
