store_test_dep = declare_dependency(
  link_with: static_library('fixture', 'fixture.c', dependencies: support_dep),
  dependencies: support_dep)

foreach name : ['faults', 'format', 'live', 'packs']
  test('store ' + name,
    executable('store_@0@_test'.format(name), name + '_test.c', dependencies: store_test_dep),
    env: test_env, depends: wick_module, timeout: 300,
    suite: ['store'] + (name in ['live', 'packs'] ? ['threaded'] : []))
endforeach

if not with_host
  subdir_done()
endif

test('store host data',
  executable('store_host_data_test', 'host_data_test.c', dependencies: [run_host_dep, support_dep]),
  env: test_env, depends: test_depends, suite: ['store', 'threaded'], timeout: 300)

test('store commands',
  executable('store_commands_test', 'commands_test.c', dependencies: [run_host_dep, support_dep]),
  env: test_env + {'WICK_BENCH': wick_bench.full_path()}, depends: test_depends + [wick_bench],
  suite: ['store', 'threaded'], timeout: 600)
