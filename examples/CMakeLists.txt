# Builds an example, and runs it as a test whose output must match `expected`.
function(add_example name expected)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE abut::io)
  abut_configure(example_${name})
  add_test(NAME example.${name} COMMAND example_${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_example(meshes "gap: 0.3\nlowered by 1, it hits: true")
add_example(cloth "frames that intersect: 0\nthe cloth fell, draped and folded")
add_example(own_threads "on 3 threads: 99 contacts began\nafter the move: 1 ended")
add_example(character "reached 6 of 6 goals")
add_example(stack "the stack stands")
add_example(settling "every scene ended as it should")

if(TARGET abut_cuda)
  add_executable(example_own_kernel own_kernel.cu)
  target_compile_options(example_own_kernel PRIVATE ${abut_cuda_flags})
  target_link_libraries(example_own_kernel PRIVATE abut::cuda)
  add_test(NAME example.own_kernel COMMAND example_own_kernel)
  set_tests_properties(example.own_kernel PROPERTIES
    PASS_REGULAR_EXPRESSION "no GPU to run on|-0.5 -0.375 -0.25 -0.125")
endif()
