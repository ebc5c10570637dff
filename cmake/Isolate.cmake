# Copies the object INPUT to OUTPUT, adding .ISA to each C++ name that it defines, except names that end in _ISA.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${NM} --defined-only --format=just-symbols ${INPUT} OUTPUT_VARIABLE names
                COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" names "${names}")
list(REMOVE_DUPLICATES names)
list(FILTER names INCLUDE REGEX "(^|[.$])_Z")
list(FILTER names EXCLUDE REGEX "^_ZN[0-9a-z_]+_${ISA}E")

# ELF merges copies by symbol. PE also merges them by section, named as in .pdata$SYMBOL.
set(sections ${names})
list(FILTER sections INCLUDE REGEX "^[.][^$]+[$]")
list(TRANSFORM sections REPLACE ".+" "--rename-section \\0=\\0.${ISA}")
list(TRANSFORM names REPLACE ".+" "--redefine-sym \\0=\\0.${ISA}")
list(APPEND names ${sections})
list(JOIN names "\n" options)
file(WRITE ${OUTPUT}.options "${options}\n")
execute_process(COMMAND ${OBJCOPY} @${OUTPUT}.options ${INPUT} ${OUTPUT} COMMAND_ERROR_IS_FATAL ANY)
