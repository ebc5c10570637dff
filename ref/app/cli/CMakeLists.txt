find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

get_property(modules GLOBAL PROPERTY GROUNDTRUTH_MODULES)
groundtruth_module(cli COLD USES ${modules} LINKS CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
target_compile_definitions(gt_cli PRIVATE GT_VERSION="${PROJECT_VERSION}")
groundtruth_embed(gt_cli starter_scenes starters/terrain400.toml starters/rvt.toml)

# commands/NAME.cpp defines gt::cli::NAME_command(), and main() lists them all.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
foreach(file IN LISTS commands)
  cmake_path(GET file STEM name)
  string(APPEND declarations "std::unique_ptr<Command> ${name}_command();\n")
  string(APPEND entries "        {\"${name}\", gt::cli::${name}_command},\n")
endforeach()
configure_file(main.cpp.in main.cpp @ONLY)

add_executable(groundtruth ${CMAKE_CURRENT_BINARY_DIR}/main.cpp ${commands})
target_link_libraries(groundtruth PRIVATE gt_cli nlohmann_json::nlohmann_json)
if(WIN32)
  enable_language(RC)
  target_sources(groundtruth PRIVATE windows/groundtruth.rc windows/wildcards.cpp)
  target_link_options(groundtruth PRIVATE LINKER:--stack,8388608)  # As on Linux, where our limits on nesting were set.
endif()
add_executable(groundtruth::program ALIAS groundtruth)
set_target_properties(groundtruth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} EXPORT_NAME program)
groundtruth_flags(groundtruth)
groundtruth_cold(groundtruth 1)  # At -O0, its copies of shared templates would win the link and slow the libraries.
# Below -O2, GCC keeps the empty loop that destroys each float of an image: a tenth of a diff's time.
set_source_files_properties(commands/diff.cpp PROPERTIES COMPILE_OPTIONS $<$<AND:$<CXX_COMPILER_ID:GNU>,$<CONFIG:Release>>:-O2>)
