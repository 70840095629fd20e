run_host_dep = declare_dependency(
  link_with: static_library('run_host', 'dark_world.c', 'lit_world.c', 'pasted_world.c', 'run_host.c',
    dependencies: saved_world_dep),
  dependencies: saved_world_dep)

wrong_module = shared_module('wrong_module', 'wrong_module.c', dependencies: wick_dep)
other_library = shared_module('other_library', 'wrong_module.c', dependencies: wick_dep,
  gnu_symbol_visibility: 'hidden')

faulty_calls = []
foreach call : ['pwrite64', 'ftruncate64', 'fsync', 'rename', 'mkdir', 'pread64']
  faulty_calls += '-Wl,--wrap=' + call
endforeach
faulty_host = executable('faulty-host', host_main, 'faults.c',
  c_args: host_main_args, link_args: faulty_calls, dependencies: host_dep)

one_thread = ['paste_faults', 'relight_faults', 'usage']
foreach name : [
  'data_pack', 'names', 'pack', 'relight', 'relight_copy', 'relight_edges', 'relight_faults',
  'render', 'saved_worlds', 'session', 'tool_worlds', 'usage', 'verify',
] + (get_option('minecraft') ? ['paste', 'paste_faults'] : [])
  test('commands ' + name.replace('_', ' '),
    executable(name + '_test', name + '_test.c', dependencies: run_host_dep),
    env: test_env + {
      'WICK_FAULTY_HOST': faulty_host.full_path(),
      'WICK_WRONG_MODULE': wrong_module.full_path(),
      'WICK_OTHER_LIBRARY': other_library.full_path(),
    },
    depends: test_depends + [faulty_host, wrong_module, other_library],
    suite: ['commands'] + (name in one_thread ? [] : ['threaded']), timeout: 120)
endforeach
