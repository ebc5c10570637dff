# Fails if a file of REF, outside core, opens, copies or renames a file itself. core/output_guard.hpp would not see it.
cmake_minimum_required(VERSION 3.25)
file(GLOB_RECURSE files RELATIVE "${REF}" "${REF}/*.[ch]pp")
list(FILTER files EXCLUDE REGEX "^core/")
foreach(file IN LISTS files)
  file(STRINGS "${REF}/${file}" lines
       REGEX "std::o?fstream|std::ifstream( [a-z_]+)?[({]|[^_]fopen\\(|copy_file\\(|copy_options|(fs|filesystem)::(rename|copy)\\(|rename_over\\(")
  list(FILTER lines EXCLUDE REGEX "\\(scratch / [^,]*, scratch / ")  # Within a ScratchFolder, which is ours.
  foreach(line IN LISTS lines)
    message(SEND_ERROR "${file}: ${line}: use core/files.hpp or core/whole_folder.hpp")
  endforeach()
endforeach()
