scenario_settings = {
  'no workers': ['--threads', '0'],
  'one worker': ['--threads', '1'],
  'four workers': ['--threads', '4'],
  'no cache': ['--threads', '0', '--kept-bytes', '0'],
  'no cache and workers': ['--threads', '2', '--kept-bytes', '0'],
  'a small cache': ['--threads', '1', '--kept-bytes', '48K'],
}

# It plays every .wick file in the folders beside it.
scenario_files_test = executable('scenario_files_test', 'files_test.c', dependencies: run_host_dep)
foreach name, arguments : scenario_settings
  test('scenarios with ' + name, scenario_files_test, args: arguments,
    env: test_env, depends: test_depends, timeout: 120,
    suite: ['scenarios'] + (arguments[1] == '0' ? [] : ['threaded']))
endforeach

faulty_module = shared_module('faulty_module', 'faulty_module.c', dependencies: wick_dep)

test('scenario runner', executable('runner_test', 'runner_test.c', dependencies: run_host_dep),
  env: test_env + {'WICK_FAULTY_MODULE': faulty_module.full_path()},
  depends: test_depends + [faulty_module], suite: ['scenarios', 'threaded'], timeout: 120)

test('host world', executable('host_world_test', 'world_test.c', dependencies: run_host_dep),
  suite: 'scenarios')
