proxy_module = shared_module('proxy', 'proxy_module.c', dependencies: wick_dep)
faults_env = test_env + {
  'WICK_MODULE': proxy_module.full_path(),
  'WICK_REAL_MODULE': wick_module.full_path(),
}

fault_driver = static_library('driver', 'callbacks.c', 'driver.c', 'workloads.c',
  dependencies: support_dep)

# The programs export pthread_create, so that a thread's start can fail.
foreach name, more : {'reentry': ['every_call.c'], 'sweep': [], 'threads': []}
  test('faults ' + name,
    executable(name + '_test', name + '_test.c', more, link_whole: fault_driver,
      export_dynamic: true, dependencies: support_dep),
    env: faults_env, depends: [proxy_module, wick_module], timeout: 600,
    suite: ['faults', 'threaded'])
endforeach
