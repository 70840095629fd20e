foreach name : ['layers_calls', 'layers_random']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), 'oracle.c', 'swap.c',
      dependencies: [support_dep, xxhash_dep, cc.find_library('m')]),
    env: test_env, depends: wick_module, suite: 'layers', timeout: 300)
endforeach
