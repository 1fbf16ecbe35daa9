# Fetches a made-up library from this machine's own disk, in each way that can go right or wrong.
cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/dependencies/Fetch.cmake")

if(URL)  # one attempt, in a process of its own
  abut_pin(toy libtoy-dev toy-devel "${URL}" ${HASH})
  abut_fetch(source toy)
  file(READ "${source}/toy.h" text)
  message("found ${text}")
  return()
endif()

set(work "${CMAKE_CURRENT_BINARY_DIR}/fetching")
file(REMOVE_RECURSE "${work}")
file(WRITE "${work}/toy-1.0/toy.h" "the header")
file(WRITE "${work}/archives/other" "no archive")
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar czf archives/any-name toy-1.0 WORKING_DIRECTORY "${work}")
file(SHA256 "${work}/archives/any-name" hash)

function(expect wanted_status wanted_text url)
  file(REMOVE_RECURSE "${work}/fetched")
  execute_process(COMMAND "${CMAKE_COMMAND}" "-DURL=file://${work}/archives/${url}" -DHASH=${hash} ${ARGN}
                          -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
                  WORKING_DIRECTORY "${work}" RESULT_VARIABLE status ERROR_VARIABLE text OUTPUT_QUIET)
  string(REGEX REPLACE "[ \n]+" " " text "${text}")
  if(NOT status EQUAL wanted_status OR NOT text MATCHES "${wanted_text}")
    message(SEND_ERROR "${url} ${ARGN} gave ${status}: ${text}")
  endif()
endfunction()

set(lines "sudo apt-get install libtoy-dev conda install -c conda-forge toy-devel")
expect(0 "found the header" any-name)
expect(0 "found the header" absent "-DABUT_ARCHIVES=${work}/archives")
expect(1 "could not be fetched from .*absent.*${lines}" absent)
expect(1 "another SHA-256.*${lines}" other)
expect(1 "is not installed.*${lines}" any-name -DABUT_FETCH=NONE)
