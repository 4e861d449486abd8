# cmake -DSTATUS=N -DOUTPUT=REGEX -P Expect.cmake -- COMMAND...

math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE ${last})
    list(APPEND words "${CMAKE_ARGV${index}}")
endforeach()
list(FIND words -- dashes)
math(EXPR first "${dashes} + 1")
list(SUBLIST words ${first} -1 command)

execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(NOT status STREQUAL STATUS OR NOT output MATCHES "${OUTPUT}")
    message(FATAL_ERROR "Expected status ${STATUS} and output like:\n${OUTPUT}\nGot status ${status} and:\n${output}")
endif()
