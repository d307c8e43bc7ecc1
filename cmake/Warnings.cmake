function(gfxocc_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /utf-8)
  else()
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic
                           -Wno-missing-field-initializers $<$<BOOL:${GFXOCC_WERROR}>:-Werror>)
  endif()
endfunction()
