test('serve', find_program('serve_test.sh'),
  env: test_env, depends: test_depends, suite: 'serve', timeout: 300)
