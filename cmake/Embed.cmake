# groundtruth_embed(TARGET FUNCTION FILE...)
# Compiles files into TARGET and defines `const gt::EmbeddedFiles& gt::FUNCTION()`, keyed by file name.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(groundtruth_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
    set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endfunction()
  return()
endif()

set(arrays "")
set(entries "")
set(n 0)
foreach(file IN LISTS FILES)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
  cmake_path(GET file FILENAME name)
  string(APPEND arrays "const char file${n}[] = {${bytes}0};\n")
  string(APPEND entries "{\"${name}\", {file${n}, sizeof file${n} - 1}},\n")
  math(EXPR n "${n} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"core/embedded.hpp\"\nnamespace gt {\nnamespace {\n${arrays}}\n"
     "const EmbeddedFiles& ${FUNCTION}() {\nstatic const EmbeddedFiles files{\n${entries}};\nreturn files;\n}\n}\n")
