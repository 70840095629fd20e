# A test that gets no program or compiler says that it skipped.
hosts_test = find_program('hosts_test.sh')
test('example in C++', hosts_test, args: cpp_example,
  env: test_env, depends: wick_module, suite: 'examples')

headers_test = find_program('headers_test.sh')
cpp_command = cpp_example.length() > 0 ? meson.get_compiler('cpp').cmd_array() : []
test('headers as C', headers_test, args: ['c', 'c99', cc.cmd_array()],
  env: test_env, suite: ['examples', 'once'], timeout: 120)
test('headers as C++', headers_test, args: ['c++', 'c++11', cpp_command],
  env: test_env, suite: ['examples', 'once'], timeout: 120)
