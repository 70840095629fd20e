test('samples in C', executable('samples_test', 'samples_test.c', dependencies: store_test_dep),
  env: test_env, depends: wick_module, suite: 'docs')

test('code in the docs', find_program('blocks_test.py'),
  args: [meson.project_build_root(), host_compiler],
  env: test_env + {'WICK_BENCH': wick_bench.full_path()},
  depends: test_depends + loader_builds + [wick_bench], suite: ['docs', 'once'], timeout: 300)
