# Debian's MinGW-w64, for Windows on x86-64. Libraries come only from CMAKE_INSTALL_PREFIX, where
# scripts/package-windows builds them.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GCC spills AVX registers as if the stack were aligned for them, which here it is not (GCC bug 54412).
set(CMAKE_C_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj -ffp-contract=off")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_INSTALL_PREFIX)  # Each trial reads this file again.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_INSTALL_PREFIX})
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_INSTALL_PREFIX}/lib/pkgconfig)
