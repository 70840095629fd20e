test('install', find_program('install_test.sh'),
  args: [meson.project_build_root(), get_option('prefix') / get_option('bindir'),
         get_option('prefix') / get_option('libdir'), get_option('prefix') / get_option('mandir'),
         host_compiler],
  env: test_env, depends: test_depends + loader_builds, suite: ['install', 'once'], timeout: 120)

test('manual page', find_program('manual_test.py'),
  env: test_env, depends: test_depends, suite: ['install', 'once'])
test('manual page lint', find_program('mandoc_test.sh'), env: test_env, suite: ['install', 'once'])
