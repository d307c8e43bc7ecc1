# Cross-compiles for Windows with Debian's MinGW.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# So that a program runs without MinGW's own DLLs beside it.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
