# Fails if a file in a folder of REF includes a folder that comes after its own in ORDER.
cmake_minimum_required(VERSION 3.25)

set(earlier groundtruth)  # The public headers.
file(GLOB unlisted RELATIVE "${REF}" "${REF}/[!.]*")
foreach(folder IN LISTS ORDER)
  list(REMOVE_ITEM unlisted ${folder})
  list(APPEND earlier ${folder})
  set(allowed ${earlier})
  if(folder STREQUAL "gpu")
    # Agreement with the GPU is evidence only while the two share no drawing code.
    list(REMOVE_ITEM allowed raster shade rvt render)
  endif()

  file(GLOB_RECURSE files "${REF}/${folder}/*.[ch]pp")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" lines REGEX "^#include \"[^\"]*/")
    foreach(line IN LISTS lines)
      string(REGEX REPLACE "^#include \"([^/]*)/.*" "\\1" included "${line}")
      if(NOT included IN_LIST allowed)
        list(JOIN allowed ", " names)
        message(SEND_ERROR "${file}: ${line}: ${folder} may include only ${names}")
      endif()
    endforeach()
  endforeach()
endforeach()

if(unlisted)
  message(SEND_ERROR "${REF} holds what the root CMakeLists.txt does not list: ${unlisted}")
endif()
