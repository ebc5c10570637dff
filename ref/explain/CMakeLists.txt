add_subdirectory(diagnose)
add_subdirectory(lint)
