add_subdirectory(diagnose)
add_subdirectory(lint)
add_subdirectory(effects)
add_subdirectory(wiring)
