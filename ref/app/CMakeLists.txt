foreach(part report view api cli)
  add_subdirectory(${part})
endforeach()
