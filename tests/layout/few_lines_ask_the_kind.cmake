# Fails if more than MOST lines of REF, outside load, ask what kind of scene, geometry or program they have.
# scene/draw.cpp answers that once, with data in each Draw: a list that is empty, a state, a name. A search
# cannot find every way of asking, so this knows the usual ones.
cmake_minimum_required(VERSION 3.25)
set(questions
    "[.>]has_camera\\(" "[(!.]recorded\\.empty\\(\\)[^@]" "(\\.|ShaderPass::)ours( [^=]|[),@])"
    "(shader|passes|last_pass)\\.empty\\(" "(user_passes|kernel_[a-z]+)\\([^)]+\\)\\.empty\\("
    "kernel\\.(material|outputs|functions|layers|probes)( [!=]=|\\.empty\\()"
    "(grid|triangles|clip) [!=]= (nullptr|&no_)" "(grid|clip)_?(\\.|->)[a-z]+\\.empty\\(")

file(GLOB_RECURSE files RELATIVE "${REF}" "${REF}/*.[ch]pp")
list(FILTER files EXCLUDE REGEX "^(load|shader|unreal)/")  # The last two know no scene.
set(count 0)
foreach(file IN LISTS files)
  file(READ "${REF}/${file}" text)
  string(REGEX REPLACE "[][;]" "@" text "${text}")  # These would split or join a list's items.
  foreach(question IN LISTS questions)
    string(REGEX MATCHALL "${question}" found "${text}")
    foreach(words IN LISTS found)
      math(EXPR count "${count} + 1")
      message(STATUS "${file}: ${words}")
    endforeach()
  endforeach()
endforeach()
if(count GREATER MOST)
  message(FATAL_ERROR "${count} lines ask, and the limit is ${MOST}; give Draw the data that the new one needs")
endif()
message(STATUS "${count} lines ask")
