# Generates a glad 2 loader for OpenGL 4.6 core and OpenGL ES 3.2 in `folder`: include/glad/gl.h and src/gl.c.
# Further arguments go to glad's C generator.
function(lacquer_generate_glad folder extensions)
    find_program(LACQUER_GLAD glad REQUIRED DOC "The glad 2 generator (Debian: python3-glad; elsewhere: pip install glad2)")
    string(REPLACE ";" "," extensions "${extensions}")
    add_custom_command(
        OUTPUT ${folder}/src/gl.c ${folder}/include/glad/gl.h
        COMMAND ${LACQUER_GLAD} --quiet --reproducible --merge --api gl:core=4.6,gles2=3.2
                --extensions ${extensions} --out-path ${folder} c ${ARGN}
        COMMENT "Generating a GL loader"
        VERBATIM)
endfunction()
