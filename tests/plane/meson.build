plane_test_dep = declare_dependency(
  link_with: static_library('fixture', 'fixture.c', 'plane_model.c', dependencies: support_dep),
  dependencies: [support_dep, cc.find_library('m', required: false)])

foreach name : ['faults', 'random', 'rules']
  test('plane ' + name,
    executable('plane_@0@_test'.format(name), name + '_test.c', dependencies: plane_test_dep),
    env: test_env, depends: wick_module, timeout: 300,
    suite: ['plane'] + (name == 'rules' ? ['threaded'] : []))
endforeach

if not with_host
  subdir_done()
endif

test('plane command', executable('plane_command_test', 'command_test.c', dependencies: run_host_dep),
  env: test_env, depends: test_depends, suite: 'plane', timeout: 120)
test('plane benchmarks', wick_bench, args: ['plane-light', 'plane-edit', '--check'],
  env: test_env, depends: wick_module, suite: 'plane', timeout: 120)
