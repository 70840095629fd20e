doorway = shared_module('doorway', 'doorway.c', dependencies: wick_dep)
faults_env = test_env + {
  'WICK_MODULE': doorway.full_path(),
  'WICK_REAL_MODULE': wick_module.full_path(),
}

troubled_host = static_library('troubledhost', 'callbacks.c', 'host.c', 'plays.c', 'traps.c',
  dependencies: [support_dep, xxhash_dep])

# The programs export pthread_create, so that a thread's start can fail.
foreach name, more : {'reentry': ['every_call.c'], 'sweep': [], 'threads': []}
  test('faults ' + name,
    executable(name + '_test', name + '_test.c', more, link_whole: troubled_host,
      export_dynamic: true, dependencies: [support_dep, xxhash_dep]),
    env: faults_env, depends: [doorway, wick_module], suite: 'faults', timeout: 600)
endforeach
