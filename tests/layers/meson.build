foreach name : ['calls', 'random']
  test('layers_' + name,
    executable(name + '_test', name + '_test.c', 'oracle.c',
      dependencies: [support_dep, cc.find_library('m')]),
    env: test_env, depends: wick_module, suite: ['layers', 'threaded'], timeout: 300)
endforeach
